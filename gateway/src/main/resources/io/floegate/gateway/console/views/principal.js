import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { caveats, chainTable } from "../parts/grants.js";
import { later, note, page, section } from "../parts/widgets.js";

/** @param {Params} params */
export function principalView({ name, at }) {
  return page(
    name ?? "Principal",
    h(
      "div",
      { class: "title" },
      h("h1", {}, h("bdi", {}, name)),
      h("div", { class: "actions" }, h("a", { href: href("audit", { principal: name, since: "all" }) }, "Audit")),
    ),
    section(
      "Holds",
      later(api.get("audit/can", { principal: name, at }), (/** @type {Holdings} */ held) => [
        chainTable(held.grants, held.at, !at, "Nothing, on what you may audit."),
        held.truncated && note("There are more than these."),
        caveats(held),
      ]),
    ),
  );
}
