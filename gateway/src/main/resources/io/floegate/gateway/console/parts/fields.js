// The fields of forms.

import { h } from "../lib/dom.js";
import { localTime } from "../lib/time.js";

export const GRANTEE = "a role, principal:NAME or group:NAME";

/** @param {Child[]} children */
export function fields(...children) {
  return h("div", { class: "fields" }, children);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function field(label, name, attributes = {}) {
  // Values are trimmed, so blanks alone must not count as one.
  const filled = attributes.required ? { pattern: ".*\\S.*", title: "It cannot be blank" } : {};
  return h(
    "label",
    {},
    label,
    h("input", { name, autocomplete: "off", spellcheck: "false", ...filled, ...attributes }),
  );
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} placeholder
 * @param {string[]} options
 */
export function suggesting(label, name, placeholder, options, required = true) {
  return [
    field(label, name, { placeholder, required, list: `${name}-options` }),
    h(
      "datalist",
      { id: `${name}-options` },
      options.map((option) => h("option", { value: option })),
    ),
  ];
}

/** It changes nobody's access, so typing in it leaves a preview standing. */
export function reasonField(label = "Reason") {
  return field(label, "reason", { class: "wide", "data-aside": true });
}

export function lengthField() {
  return field("For", "for", { placeholder: "30m, 8h, 7d; empty for no end" });
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string | null | undefined} time
 */
export function momentField(label, name, time) {
  const value = time && Date.parse(time) ? localTime(time, true) : null;
  return field(label, name, { type: "datetime-local", step: "0.001", max: "9999-12-31T23:59", value });
}

/**
 * What a moment's field holds, in UTC. An hour can occur twice, so a time that was left alone is kept as it was.
 * @param {string | undefined} typed
 * @param {string | null | undefined} shown
 */
export function momentIn(typed, shown) {
  if (!typed) return null;
  const time = new Date(typed).toISOString();
  return shown && localTime(shown, true) === localTime(time, true) ? shown : time;
}

/**
 * @param {string} label
 * @param {string} name
 * @param {(string | [value: string, text: string])[]} options
 * @param {string | null} [chosen]
 */
export function choice(label, name, options, chosen) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return h(
    "label",
    {},
    label,
    h(
      "select",
      { name },
      pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    ),
  );
}

/**
 * @param {string} label
 * @param {string} name
 */
export function checkbox(label, name, checked = false) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", name, checked }), label);
}
