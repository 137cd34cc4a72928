import { api } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { go, href, hrefHere } from "../lib/router.js";
import { graph, passed, toneOf } from "../parts/graph.js";
import { chip, field, later, note, page, section, table } from "../parts/widgets.js";

const USUAL_DEPTH = "4";

/** @type {Record<string, string>} */
const DIRECTIONS = { ONE_TO_TWO: "downstream", TWO_TO_ONE: "upstream", BOTH: "both ways", NONE: "not at all" };

/** @param {Params} params */
export function lineageView({ on, kind, depth = USUAL_DEPTH }) {
  return page(
    `Lineage of ${on}`,
    h(
      "div",
      { class: "title" },
      h("h1", {}, "Lineage of ", h("a", { href: href("object", { on, kind }) }, h("bdi", {}, on))),
      form(
        { class: "actions" },
        (values) => go(hrefHere(values)),
        field("Steps", "depth", { type: "number", min: 1, max: 100, value: depth }),
        h("button", {}, "Show"),
      ),
    ),
    later(api.get("lineage", { on, kind, depth }), (/** @type {Lineage} */ lineage) => [
      graph(lineage),
      lineage.truncated && note("There are more edges than these: take fewer steps."),
      section("Edges", edgeTable(lineage)),
    ]),
  );
}

/** @param {Lineage} lineage */
function edgeTable({ edges, nodes }) {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const rows = edges.map((edge) => [
    h("bdi", {}, edge.source),
    h("bdi", {}, edge.target),
    edge.columns.map((link) => h("div", {}, h("bdi", {}, link))),
    DIRECTIONS[edge.propagation] ?? edge.propagation,
    [
      passed(edge, byName).map((tag) => chip(tag.name, toneOf([tag]))),
      edge.blocked.map((tag) => chip(`${tag} blocked`)),
    ],
  ]);
  return table(["From", "To", "Columns", "Tags pass", "Came this way"], rows, "No lineage is known.");
}
