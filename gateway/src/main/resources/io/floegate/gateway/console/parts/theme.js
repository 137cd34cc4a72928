// The theme follows the system's, until the user picks one.

import { redraw } from "../lib/router.js";

const KEY = "floegate.theme";

export function restoreTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if (localStorage.getItem(KEY)) {
    localStorage.removeItem(KEY);
  } else {
    localStorage.setItem(KEY, system === "dark" ? "light" : "dark");
  }
  restoreTheme();
  // A canvas keeps the colours that it was drawn in.
  if (document.querySelector("canvas")) redraw();
}
