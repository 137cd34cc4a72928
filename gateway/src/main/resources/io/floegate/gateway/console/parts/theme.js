// The theme follows the system's, until the user picks one.

const KEY = "floegate.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export function restoreTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function switchTheme() {
  if (localStorage.getItem(KEY)) {
    localStorage.removeItem(KEY);
  } else {
    localStorage.setItem(KEY, system.matches ? "light" : "dark");
  }
  restoreTheme();
  system.dispatchEvent(new Event("change"));
}

/**
 * For a canvas, which keeps the colours that it was drawn in. Returns the function that ends this.
 * @param {() => void} changed
 */
export function onThemeChange(changed) {
  system.addEventListener("change", changed);
  return () => system.removeEventListener("change", changed);
}
