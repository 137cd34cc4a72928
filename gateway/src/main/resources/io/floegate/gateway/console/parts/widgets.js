// The small pieces that all views are made of.

import { fill, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";

/**
 * @param {string} title for the tab
 * @param {Child[]} content
 */
export function page(title, ...content) {
  document.title = `${title} · Floegate`;
  return h("article", {}, content);
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function section(title, ...content) {
  return h("section", { "aria-label": title }, h("h2", {}, title), content);
}

/**
 * Stands in until the promise is settled, and then shows its content or its failure.
 * @template T
 * @param {Promise<T>} promise
 * @param {(value: T) => Child} draw
 */
export function later(promise, draw) {
  const element = h("div", { "aria-busy": "true" }, h("p", { class: "note loading" }, "Loading…"));
  promise
    .then(draw)
    .catch(problem)
    .then((content) => {
      fill(element, content);
      element.removeAttribute("aria-busy");
    });
  return element;
}

/** @param {unknown} error */
export function problem(error) {
  return h(
    "p",
    { class: "problem", role: "alert" },
    error instanceof Error ? error.message : String(error),
    error instanceof Failure &&
      error.decision &&
      !error.message.includes(error.decision) &&
      h("small", {}, `Decision ${error.decision}`),
  );
}

/** @param {Child[]} text */
export function note(...text) {
  return h("p", { class: "note" }, text);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {string} whenEmpty
 */
export function table(headings, rows, whenEmpty) {
  if (!rows.length) return note(whenEmpty);
  return h(
    "div",
    { class: "table" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((cells) =>
          h(
            "tr",
            {},
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );
}

/** @param {Record<string, Child>} facts those without a value are left out */
export function factList(facts) {
  return h(
    "dl",
    {},
    Object.entries(facts).map(([name, value]) => !!value && [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/**
 * @param {Child} text
 * @param {"" | "good" | "bad" | "warn" | "accent"} tone
 * @param {string} [title]
 */
export function chip(text, tone = "", title) {
  return h("span", { class: `chip ${tone}`, title }, text);
}

/** @param {Tag} tag */
export function tagChip(tag) {
  const text = [tag.name, tag.column && h("span", { class: "muted" }, ` on ${tag.column}`)];
  return tag.restricted ? chip([text, " · restricted"], "warn") : chip(text, "accent");
}

/**
 * A long list is folded.
 * @param {string[]} privileges
 */
export function privilegeList(privileges, mostUnfolded = 3) {
  const names = privileges.map((name, i) => [i > 0 && ", ", h("code", {}, name)]);
  return privileges.length <= mostUnfolded
    ? h("span", {}, names)
    : h("details", {}, h("summary", {}, `${privileges.length} privileges`), names);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function field(label, name, attributes = {}) {
  return h("label", {}, label, h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes }));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {[value: string, text: string][]} options
 * @param {string | null} [chosen]
 */
export function choice(label, name, options, chosen) {
  return h(
    "label",
    {},
    label,
    h(
      "select",
      { name },
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    ),
  );
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {string} [style]
 */
export function button(text, onclick, style) {
  return h("button", { type: "button", class: style, onclick }, text);
}
