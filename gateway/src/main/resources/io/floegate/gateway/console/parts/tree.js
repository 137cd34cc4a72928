// The catalogs as a tree, listed a level at a time with the user's own rights, as an engine would list them.

import { fill, h } from "../lib/dom.js";
import { listChildren } from "../lib/listing.js";
import { formatName, splitName } from "../lib/names.js";
import { href } from "../lib/router.js";
import { chip, note, problem } from "./widgets.js";

const OPEN_AT_FIRST = 3;

/**
 * @typedef {object} Item
 * @property {string[]} parts
 * @property {string} kind
 * @property {HTMLAnchorElement} link
 * @property {HTMLElement} element
 * @property {(open: boolean) => Promise<Item[]>} expand
 */

/** @param {Catalog[]} catalogs */
export function createTree(catalogs) {
  /** @type {Map<Element, Item>} */
  const items = new Map();
  const roots = catalogs.map((catalog) => createItem(catalog, [catalog.name], "catalog", items));
  const element = h(
    "div",
    { role: "tree", "aria-label": "Catalogs", onkeydown: (event) => move(event, items) },
    roots.length ? roots.map((root) => root.element) : note("You can see no catalog."),
  );
  roots[0]?.link.setAttribute("tabindex", "0");
  if (roots.length <= OPEN_AT_FIRST) for (const root of roots) root.expand(true);
  element.addEventListener("focusin", ({ target }) => {
    for (const link of items.keys()) link.setAttribute("tabindex", link === target ? "0" : "-1");
  });

  /**
   * Opens the way to the object that the view is about, and marks it.
   * @param {string | null | undefined} name
   * @param {string | null | undefined} kind
   */
  async function reveal(name, kind) {
    for (const item of items.values()) {
      item.link.removeAttribute("aria-current");
      item.link.href = href("object", { on: formatName(item.parts), kind: item.kind });
    }
    const parts = splitName(name ?? "");
    let level = roots;
    for (const [depth, part] of parts.entries()) {
      const last = depth === parts.length - 1;
      // Namespaces come first, and a name without a kind means the table.
      const named = level.filter((one) => one.parts[depth] === part);
      const item = last ? named.findLast((one) => !kind || one.kind === kind) : named[0];
      if (!item) return;
      if (last) item.link.setAttribute("aria-current", "page");
      level = await item.expand(true);
    }
  }

  return { element, reveal };
}

/**
 * @param {Catalog} catalog
 * @param {string[]} parts
 * @param {string} kind
 * @param {Map<Element, Item>} items
 * @returns {Item}
 */
function createItem(catalog, parts, kind, items) {
  const holdsOthers = kind === "catalog" || kind === "namespace";
  const group = h("div", { role: "group", hidden: true });
  const toggle = (/** @type {Event} */ event) => {
    event.preventDefault();
    expand(link.ariaExpanded === "false");
  };
  const link = h(
    "a",
    {
      role: "treeitem",
      tabindex: -1,
      href: href("object", { on: formatName(parts), kind }),
      "aria-level": parts.length,
      "aria-expanded": holdsOthers && "false",
    },
    h("span", { class: "glyph", "data-kind": kind, "aria-hidden": "true", onclick: holdsOthers && toggle }),
    h("bdi", {}, parts.at(-1)),
    kind === "catalog" && catalog.environment && chip(catalog.environment, "", "Environment"),
  );
  /** @type {Promise<Item[]> | null} */
  let children = null;

  /** @param {boolean} open a level is listed afresh each time that it is opened */
  async function expand(open) {
    if (!holdsOthers) return [];
    link.ariaExpanded = String(open);
    group.hidden = !open;
    children = open ? (children ?? load()) : null;
    return children ?? [];
  }

  async function load() {
    try {
      const { found, truncated } = await listChildren(catalog, parts.slice(1));
      const made = found.map((child) => createItem(catalog, [...parts, child.name], child.kind, items));
      fill(
        group,
        made.map((item) => item.element),
        !made.length && note("Empty"),
        truncated && note("There are more: search for them."),
      );
      return made;
    } catch (error) {
      fill(group, problem(error));
      return [];
    }
  }

  const item = { parts, kind, link, expand, element: h("div", { role: "none" }, link, group) };
  items.set(link, item);
  return item;
}

/**
 * @param {KeyboardEvent} event
 * @param {Map<Element, Item>} items
 */
function move(event, items) {
  const item = items.get(/** @type {Element} */ (event.target));
  if (!item || event.altKey) return;
  const shown = [...(item.link.closest("[role=tree]")?.querySelectorAll("a") ?? [])].filter(
    (a) => !a.closest("[hidden]"),
  );
  const place = shown.indexOf(item.link);
  const parent = item.link.closest("[role=group]")?.parentElement?.querySelector("a");
  /** @type {Record<string, () => unknown>} */
  const moves = {
    ArrowDown: () => shown[place + 1]?.focus(),
    ArrowUp: () => shown[place - 1]?.focus(),
    ArrowRight: () => (item.link.ariaExpanded === "true" ? shown[place + 1]?.focus() : item.expand(true)),
    ArrowLeft: () => (item.link.ariaExpanded === "true" ? item.expand(false) : parent?.focus()),
    Home: () => shown[0].focus(),
    End: () => shown.at(-1)?.focus(),
  };
  if (event.key in moves) {
    event.preventDefault();
    moves[event.key]();
  }
}
