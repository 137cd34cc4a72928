// Names as the APIs write them: parts joined by dots, with backticks around a part that holds a dot or a backtick.

/** @param {string[]} parts */
export function formatName(parts) {
  return parts.map((part) => (/[.`]/.test(part) ? `\`${part.replaceAll("`", "``")}\`` : part)).join(".");
}

/** @param {string} name */
export function splitName(name) {
  const parts = name.match(/(?:`(?:[^`]|``)*`|[^.`])+/g) ?? [];
  return parts.map((part) => part.replace(/`((?:[^`]|``)*)`/g, (_, quoted) => quoted.replaceAll("``", "`")));
}

/**
 * The items of a list as people type it.
 * @param {string | undefined} text
 */
export function words(text = "") {
  return text.split(/[\s,;]+/).filter(Boolean);
}

/** @param {string} text */
export function isDecisionId(text) {
  return /^[0-9a-f]{24}$/.test(text);
}
