// Links between the views. What the user could not open stays plain text.

import { bdi, h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { user } from "../lib/user.js";

const HAVE_PAGES = ["catalog", "namespace", "table", "view"];

/**
 * @param {string} view
 * @param {Params} params
 * @param {Child} text
 */
export function link(view, params, text) {
  return h("a", { href: href(view, params) }, text);
}

/**
 * @param {{on: string, kind?: string}} place
 * @param {Params} more
 */
export function objectLink({ on, kind }, more = {}) {
  if (kind === "outside") return link("lineage", { on }, bdi(on));
  return (kind && !HAVE_PAGES.includes(kind)) || on === "(hidden)"
    ? bdi(on || "the service")
    : link("object", { on, kind, ...more }, bdi(on));
}

/** @param {string} name of a principal, or `group:NAME` */
export function principalLink(name) {
  return user.maySomewhere("audit") ? link("principal", { name }, bdi(name)) : bdi(name);
}

/** @param {string} name */
export function roleLink(name) {
  return user.mayOnService("grant") ? link("role", { name }, bdi(name)) : bdi(name);
}

/** @param {string} grantee a role, `principal:NAME` or `group:NAME` */
export function granteeLink(grantee) {
  if (!/^(principal|group):/.test(grantee)) return roleLink(grantee.replace(/^role:/, ""));
  return user.maySomewhere("audit")
    ? link("principal", { name: grantee.replace(/^principal:/, "") }, bdi(grantee))
    : bdi(grantee);
}

/** @param {string | null | undefined} id */
export function decisionLink(id, text = "why") {
  return id && user.maySomewhere("audit") && link("decision", { id }, text);
}
