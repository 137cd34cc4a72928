// The catalogs as a tree, listed a level at a time.

import { api } from "../lib/api.js";
import { bdi, fill, h } from "../lib/dom.js";
import { formatName, splitName } from "../lib/names.js";
import { href } from "../lib/router.js";
import { chip, note, problem } from "./widgets.js";

const OPEN_AT_FIRST = 3;
const AT_ONCE = 500;

/** @typedef {Schemas["Children"]} Level */

export function createTree() {
  const element = h("div", { onkeydown: move });
  /** @type {Catalog[]} */
  let catalogs = [];
  /** @type {Map<string, Level>} what the open catalogs and namespaces hold, by their names */
  let levels = new Map();
  /** @type {{on?: string | null, kind?: string | null}} */
  let current = {};
  let loads = 0;

  /**
   * @template T
   * @param {Promise<T>} call
   */
  function loading(call) {
    element.ariaBusy = `${++loads > 0}`;
    return call.finally(() => {
      element.ariaBusy = --loads ? "true" : null;
    });
  }

  /** @type {(on: string, limit: number) => Promise<Level>} */
  const list = (on, limit) =>
    loading(
      api
        .get("children", { on, limit: String(limit) })
        .catch(({ message }) => ({ children: [], more: 0, problem: message })),
    );

  /** @param {string} on a level is listed afresh each time that it is opened */
  async function open(on, limit = AT_ONCE) {
    const level = await list(on, limit);
    levels.set(on, level);
    draw();
  }

  /** @param {string} on */
  function close(on) {
    levels = new Map([...levels].filter(([name]) => name !== on && !name.startsWith(`${on}.`)));
    draw();
  }

  /**
   * Lists the open levels again from the top, so that none is asked for that has gone or is now hidden.
   * @param {string[]} parts
   * @returns {Promise<[string, Level][]>}
   */
  async function relist(parts) {
    const on = formatName(parts);
    const level = await list(on, Math.max(AT_ONCE, levels.get(on)?.children.length ?? 0));
    const inner = level.children
      .filter(({ kind }) => kind === "namespace")
      .map(({ name }) => [...parts, name])
      .filter((one) => levels.has(formatName(one)));
    return [[on, level], ...(await Promise.all(inner.map(relist))).flat()];
  }

  async function reload() {
    try {
      ({ catalogs } = await loading(api.get("catalogs")));
      const opened = catalogs.filter(({ name }) => catalogs.length <= OPEN_AT_FIRST || levels.has(formatName([name])));
      levels = new Map((await Promise.all(opened.map(({ name }) => relist([name])))).flat());
      draw();
    } catch (error) {
      fill(element, problem(error));
    }
  }

  let reloaded = reload();
  function refresh() {
    reloaded = reloaded.then(reload);
  }

  /**
   * Opens the way to the object that the view is about, and marks it.
   * @param {string | null | undefined} on
   * @param {string | null | undefined} kind
   */
  async function reveal(on, kind) {
    current = { on, kind };
    await reloaded;
    const parts = splitName(on ?? "");
    for (const [depth, part] of parts.entries()) {
      const name = formatName(parts.slice(0, depth + 1));
      const parent = formatName(parts.slice(0, depth));
      const listed = levels.get(parent);
      // It may be newer than the list.
      if (listed && !listed.more && !listed.problem && !listed.children.some((one) => one.name === part))
        await open(parent, Math.max(AT_ONCE, listed.children.length + 1));
      const siblings = depth ? levels.get(parent)?.children : catalogs;
      const named =
        siblings?.filter((one) => one.name === part).map((one) => ("kind" in one ? one.kind : "catalog")) ?? [];
      // Namespaces come first, and a name without a kind means the table.
      const meant = depth < parts.length - 1 ? named[0] : named.findLast((one) => !kind || one === kind);
      if (name === on && current.on === on) current.kind = meant;
      if (holdsOthers(meant) && !levels.has(name)) await open(name);
    }
    draw();
    element.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  function draw() {
    const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    const items = catalogs.flatMap(({ name, environment }) => itemsOf([name], "catalog", environment));
    fill(
      element,
      items.length ? h("div", { role: "tree", "aria-label": "Catalogs" }, items) : note("You can see no catalog."),
    );
    const kept = items.find((item) => item.dataset.key === focused);
    (kept ?? items.find((item) => item.ariaCurrent) ?? items[0])?.setAttribute("tabindex", "0");
    kept?.focus({ preventScroll: true });
  }

  /**
   * @param {string[]} parts
   * @param {string} kind
   * @param {string | null} [environment]
   * @returns {HTMLElement[]}
   */
  function itemsOf(parts, kind, environment) {
    const on = formatName(parts);
    const level = holdsOthers(kind) ? levels.get(on) : undefined;
    const toggle = (/** @type {Event} */ event) => {
      event.preventDefault();
      level ? close(on) : open(on);
    };
    const own = item(
      "a",
      parts.length,
      {
        href: href("object", { on, kind }),
        title: parts.at(-1),
        "data-key": `${kind} ${on}`,
        "data-on": on,
        "aria-expanded": holdsOthers(kind) && String(!!level),
        "aria-current": on === current.on && kind === current.kind && "page",
      },
      h("span", { class: "glyph", "data-kind": kind, "aria-hidden": "true", onclick: holdsOthers(kind) && toggle }),
      bdi(parts.at(-1)),
      environment && chip(environment, "", "Environment"),
    );
    if (!level) return [own];
    const { children, more, problem: trouble } = level;
    const below = parts.length + 1;
    const listMore = () => open(on, Math.min(children.length * 4, 100_000));
    return [
      own,
      ...(trouble ? [item("div", below, { class: "hindrance" }, `${trouble}. This is what was last seen.`)] : []),
      ...children.flatMap((child) => itemsOf([...parts, child.name], child.kind)),
      ...(children.length || trouble ? [] : [item("div", below, { class: "muted" }, "Nothing that you can see")]),
      ...(more
        ? [item("button", below, { "data-key": `more ${on}`, onclick: listMore }, `${more.toLocaleString()} more`)]
        : []),
    ];
  }

  /** @param {KeyboardEvent} event */
  function move(event) {
    const items = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("[role=treeitem]")]);
    const place = items.indexOf(/** @type {HTMLElement} */ (event.target));
    if (place < 0 || event.altKey) return;
    const { ariaExpanded, ariaLevel, dataset } = items[place];
    const parent = () => items.slice(0, place).findLast((one) => Number(one.ariaLevel) < Number(ariaLevel));
    /** @type {Record<string, () => unknown>} */
    const moves = {
      ArrowDown: () => items[place + 1]?.focus(),
      ArrowUp: () => items[place - 1]?.focus(),
      ArrowRight: () => (ariaExpanded === "false" ? open(dataset.on ?? "") : ariaExpanded && items[place + 1].focus()),
      ArrowLeft: () => (ariaExpanded === "true" ? close(dataset.on ?? "") : parent()?.focus()),
      Home: () => items[0].focus(),
      End: () => items.at(-1)?.focus(),
    };
    if (event.key in moves) {
      event.preventDefault();
      moves[event.key]();
    }
  }

  // Tab leaves the tree from any item, and comes back to it.
  element.addEventListener("focusin", ({ target }) => {
    element.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    /** @type {Element} */ (target).setAttribute("tabindex", "0");
  });

  return { element, reveal, refresh };
}

/** @param {string | undefined} kind */
function holdsOthers(kind) {
  return kind === "catalog" || kind === "namespace";
}

/**
 * @param {"a" | "div" | "button"} tag
 * @param {number} level
 * @param {import("../lib/dom.js").Attributes} attributes
 * @param {Child[]} content
 */
function item(tag, level, attributes, ...content) {
  const element = h(tag, { role: "treeitem", tabindex: -1, "aria-level": level, ...attributes }, content);
  element.style.setProperty("--level", String(level - 1));
  return element;
}
