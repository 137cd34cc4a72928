// Draws a lineage: boxes in columns, and curves between them that name the tags which came along.

import { h, svg } from "../lib/dom.js";
import { layers } from "../lib/layers.js";
import { href } from "../lib/router.js";
import { chip } from "./widgets.js";

const BOX = { width: 186, height: 72 };
const GAP = { x: 82, y: 24 };
const HIDDEN = "(hidden)";

/** @param {Lineage} lineage */
export function graph({ on, nodes, edges: given }) {
  // Hidden objects all have one name, and need not be one object.
  const edges = given.map((edge, i) => ({
    ...edge,
    source: edge.source === HIDDEN ? `\0s${i}` : edge.source,
    target: edge.target === HIDDEN ? `\0t${i}` : edge.target,
  }));
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const names = [...new Set([on, ...edges.flatMap(({ source, target }) => [source, target])])].sort();
  const columns = layers(
    names,
    edges.map(({ source, target }) => [source, target]),
  );
  const places = new Map(
    columns.flatMap((column, i) =>
      column.map((name, row) => [name, { x: i * (BOX.width + GAP.x), y: row * (BOX.height + GAP.y) }]),
    ),
  );
  const placeOf = (/** @type {string} */ name) => places.get(name) ?? { x: 0, y: 0 };
  const size = {
    width: columns.length * (BOX.width + GAP.x) - GAP.x,
    height: Math.max(...columns.map((column) => column.length)) * (BOX.height + GAP.y),
  };
  const curves = edges.map((edge) =>
    curve(placeOf(edge.source), placeOf(edge.target), passed(edge, byName), edge.blocked),
  );
  const boxes = columns.flat().map((name) => {
    const element = box(byName.get(name), name === on);
    const { x, y } = placeOf(name);
    Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` });
    return element;
  });
  setTimeout(() => boxes.find((one) => one.matches(".chosen"))?.scrollIntoView({ block: "nearest", inline: "center" }));
  return h("div", { class: "graph" }, h("div", {}, svg("svg", { ...size, "aria-hidden": "true" }, curves), boxes));
}

/**
 * The tags that one end has from the other. A hidden end cannot be told from any other that is hidden.
 * @param {LineageEdge} edge
 * @param {Map<string, LineageNode>} nodes
 */
export function passed({ source, target }, nodes) {
  if (source === HIDDEN || target === HIDDEN) return [];
  /** @type {(from: string, to: string) => Tag[]} */
  const between = (from, to) =>
    (nodes.get(to)?.tags ?? []).filter(({ via }) => via?.at(-2) === from || via?.at(-2)?.startsWith(`${from} [`));
  return [...new Map([...between(source, target), ...between(target, source)].map((tag) => [tag.name, tag])).values()];
}

/**
 * @param {LineageNode | undefined} node
 * @param {boolean} chosen
 */
function box(node, chosen) {
  if (!node) return h("div", { class: "node unknown" }, "Hidden from you");
  const inCatalog = node.kind === "table" || node.kind === "view";
  const tags = [...Map.groupBy(node.tags, ({ name }) => name)].map(([name, marks]) =>
    chip(name, toneOf(marks), marks.map(({ via }) => via?.join(" › ")).join("\n")),
  );
  return h(
    inCatalog ? "a" : "div",
    {
      class: `node ${inCatalog ? "" : "unknown"} ${chosen ? "chosen" : ""}`,
      href: inCatalog && href(chosen ? "object" : "lineage", { on: node.name, kind: node.kind }),
      title: node.name,
    },
    h("bdi", {}, node.name),
    h("span", { class: "muted" }, node.kind),
    h("span", {}, tags),
  );
}

/**
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {Tag[]} tags
 * @param {string[]} blocked
 */
function curve(from, to, tags, blocked) {
  const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
  const bend = GAP.x / 2;
  // An edge that skips a column, or goes back, runs in the gap under its source's row, where no box hides it.
  const lane = from.y + BOX.height + GAP.y / 2;
  const adjacent = x2 - x1 === GAP.x;
  const way = adjacent
    ? `C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`
    : `C${x1 + bend} ${y1} ${x1 + bend} ${lane} ${x1 + (x2 > x1 ? GAP.x : 0)} ${lane}H${x2 - (x2 > x1 ? GAP.x : 0)}C${x2 - bend} ${lane} ${x2 - bend} ${y2} ${x2} ${y2}`;
  const [x, y] = [(x1 + x2) / 2, adjacent ? (y1 + y2) / 2 : lane];
  /** @type {(words: string[], lead: string, offset: number) => Child} */
  const label = (words, lead, offset) =>
    words.length > 0 && svg("text", { x, y: y + offset }, lead, words[0], words.length > 1 && ` +${words.length - 1}`);
  return [
    svg(
      "g",
      { class: tags.length ? `tagged ${toneOf(tags)}` : null },
      svg("path", { d: `M${x1} ${y1}${way}` }),
      svg("path", { class: "head", d: `M${x2} ${y2}l-7 -4v8z` }),
      label(
        tags.map(({ name }) => name),
        "",
        -5,
      ),
    ),
    label(blocked, "stops ", 14),
  ];
}

/** @param {Tag[]} tags */
export function toneOf(tags) {
  return tags.some(({ restricted }) => restricted) ? "warn" : "accent";
}
