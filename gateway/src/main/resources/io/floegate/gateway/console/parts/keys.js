// The keyboard's shortcuts. All that they do can also be reached by Tab.

import { go, href } from "../lib/router.js";

/** @param {string} selector */
const focus = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();

/** @type {[key: string, meaning: string, act: () => void][]} */
export const SHORTCUTS = [
  ["/", "Search, or paste a decision id", () => focus("[role=search] input")],
  ["t", "The tree; then the arrow keys and Enter", () => focus("[role=treeitem][tabindex='0']")],
  ["m", "Choose a moment", () => focus("[name=moment]")],
  ["i", "Inbox", () => go(href("inbox"))],
  ["a", "Audit", () => go(href("audit"))],
  ["?", "Your rights, and these keys", () => go(href(""))],
];

/** @param {KeyboardEvent} event */
export function runShortcut(event) {
  const typing = event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
  const shortcut = SHORTCUTS.find(([key]) => key === event.key);
  if (shortcut && !typing && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    shortcut[2]();
  }
}
