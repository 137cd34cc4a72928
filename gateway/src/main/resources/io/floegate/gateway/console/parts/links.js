// Links between the views.

import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";

const HAVE_PAGES = ["catalog", "namespace", "table", "view"];

/**
 * @param {{on: string, kind?: string}} place
 * @param {Params} more
 */
export function objectLink({ on, kind }, more = {}) {
  return (kind && !HAVE_PAGES.includes(kind)) || on === "(hidden)"
    ? h("bdi", {}, on || "the service")
    : h("a", { href: href("object", { on, kind, ...more }) }, h("bdi", {}, on));
}

/** @param {string} name of a principal, or `group:NAME` */
export function principalLink(name) {
  return h("a", { href: href("principal", { name }) }, h("bdi", {}, name));
}

/** @param {string | null | undefined} id */
export function decisionLink(id) {
  return id && h("a", { href: href("decision", { id }), title: `Decision ${id}` }, "why");
}
