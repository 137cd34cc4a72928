// The small pieces that all views are made of.

import { bdi, fill, h } from "../lib/dom.js";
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
 * @param {Child} title
 * @param {Child[]} buttons
 */
export function heading(title, ...buttons) {
  return h("div", { class: "title" }, h("h1", {}, title), actions(buttons));
}

/**
 * @param {string | [title: string, ...buttons: Child[]]} head
 * @param {Child[]} content
 */
export function section(head, ...content) {
  const [title, ...buttons] = typeof head === "string" ? [head] : head;
  return h(
    "section",
    { "aria-label": title },
    h("div", { class: "title" }, h("h2", {}, title), actions(buttons)),
    content,
  );
}

/** @param {Child[]} buttons */
export function actions(...buttons) {
  return h("div", { class: "actions" }, buttons);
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

/**
 * A fault of the console itself goes to the browser's log, since its message would tell a user nothing.
 * @param {unknown} error
 */
export function problem(error) {
  const told = error instanceof Failure || typeof error === "string";
  if (!told) reportError(error);
  return h(
    "p",
    { class: "problem", role: "alert" },
    !told ? "The console failed. The browser's log has the details." : error instanceof Failure ? error.message : error,
    error instanceof Failure &&
      error.decision &&
      !error.message.includes(error.decision) &&
      h("small", {}, `Decision ${error.decision}`),
  );
}

/** @param {Child[]} text */
export function warning(...text) {
  return h("p", { class: "banner" }, text);
}

/** @param {Child[]} text */
export function note(...text) {
  return h("p", { class: "note" }, text);
}

/** @param {Child[]} text */
export function muted(...text) {
  return h("span", { class: "muted" }, text);
}

/** @param {Child[]} pieces side by side, wrapping as needed */
export function row(...pieces) {
  return h("div", { class: "shift" }, pieces);
}

/** @param {string[]} texts each on a line of its own */
export function lines(texts) {
  return texts.map((text) => h("div", {}, bdi(text)));
}

/**
 * A long one shows its first rows, and says how many there are.
 * @param {string[]} headings an empty one is for buttons
 * @param {Child[][]} rows
 * @param {string} whenEmpty
 */
export function table(headings, rows, whenEmpty, atOnce = 100) {
  if (!rows.length) return whenEmpty && note(whenEmpty);
  const body = h("tbody");
  const count = muted();
  const more = button("Show more", () => showUpTo(body.rows.length * 3), "small");
  /** @param {number} end */
  function showUpTo(end) {
    for (const cells of rows.slice(body.rows.length, end)) {
      body.append(
        h(
          "tr",
          {},
          cells.map((cell, i) => h("td", { "data-heading": headings[i] }, cell)),
        ),
      );
    }
    fill(count, `${body.rows.length.toLocaleString()} of ${rows.length.toLocaleString()} are shown.`);
    more.hidden = body.rows.length === rows.length;
  }
  showUpTo(atOnce);
  const head = headings.map((text) => h("th", { scope: "col" }, text || h("span", { class: "unseen" }, "Actions")));
  return h(
    "div",
    { class: "table" },
    h("table", {}, h("thead", {}, h("tr", {}, head)), body),
    rows.length > atOnce && row(count, more),
  );
}

/**
 * @template {{name: string}} T
 * @param {T[]} all
 * @param {(found: T[]) => Child} draw
 */
export function searchable(all, draw) {
  const list = h("div", {}, draw(all));
  /** @param {string} text */
  const narrow = (text) => fill(list, draw(all.filter(({ name }) => name.toLowerCase().includes(text))));
  const input = h("input", {
    type: "search",
    name: "part",
    oninput: ({ target }) => narrow(target.value.trim().toLowerCase()),
  });
  return [h("div", { class: "filters" }, h("label", {}, "Part of the name", input)), list];
}

/** @param {Record<string, Child>} facts those without a value are left out */
export function factList(facts) {
  const given = Object.entries(facts).filter(([, value]) => (Array.isArray(value) ? value.length : value));
  return h(
    "dl",
    {},
    given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** @typedef {"" | "good" | "bad" | "warn" | "accent"} Tone */

/**
 * @param {Child} text
 * @param {Tone} tone
 * @param {string} [title]
 */
export function chip(text, tone = "", title) {
  return h("span", { class: `chip ${tone}`, title }, text);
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
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {string} [style]
 */
export function button(text, onclick, style) {
  return h("button", { type: "button", class: style, onclick }, text);
}

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const element = button(
    label,
    async () => {
      element.textContent = await (navigator.clipboard?.writeText(text()) ?? Promise.reject()).then(
        () => "Copied",
        () => "The browser refused to copy",
      );
      setTimeout(() => fill(element, label), 2000);
    },
    "small",
  );
  return element;
}

/** @param {string} text to be pasted somewhere */
export function snippet(text) {
  return h(
    "div",
    { class: "snippet" },
    h("pre", {}, text),
    copyButton("Copy", () => text),
  );
}
