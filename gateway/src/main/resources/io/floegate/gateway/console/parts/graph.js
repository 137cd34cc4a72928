// Draws a lineage with Cytoscape.js: tables in columns, and edges that name the tags which they carry.

import { bdi, fill, h } from "../lib/dom.js";
import { layers } from "../lib/layers.js";
import { onLeave } from "../lib/router.js";
import { choice } from "./fields.js";
import { link, objectLink } from "./links.js";
import { tagChip } from "./tags.js";
import { onThemeChange } from "./theme.js";
import { actions, button, muted, row } from "./widgets.js";

const HIDDEN = "(hidden)";
const FONT = { size: 13, line: 16, family: "system-ui, sans-serif" };
const PADDING = 10;
const GAP = { x: 130, y: 22 };
/** Below this, names cannot be read, so a large graph opens around its own table and not whole. */
const READABLE_ZOOM = 0.65;
const OPENING_ZOOM = 0.8;
const MARGIN = 24;
const ZOOM_STEP = 1.4;
const PAN_STEP = 80;

/** @param {Lineage} lineage */
export async function graph(lineage) {
  const { default: cytoscape } = await import("../vendor/cytoscape.js");
  const names = lineage.nodes.map(({ name }) => name);
  const tags = [...new Set(lineage.nodes.flatMap((node) => node.tags.map(({ name }) => name)))].sort();
  const canvas = h("div", {
    class: "graph",
    tabindex: 0,
    role: "img",
    "aria-label": `A graph of ${names.length} objects. The arrow keys move it, plus and minus zoom, and 0 fits it. The table below has its edges.`,
  });
  const details = h("div", { "aria-live": "polite", class: "chosen" });
  const pathChoice = choice("Path through", "path", [["", "nothing"], ...names]);
  const tagChoice = choice("Tag", "tag", [["", "none"], ...tags]);
  /** @type {any} */
  let cy;

  /** @param {number} factor */
  const zoom = (factor) =>
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  const fit = () => cy.fit(undefined, MARGIN);

  /** @param {any} node as near to the middle as leaves no side empty */
  function showAround(node) {
    cy.zoom(Math.max(cy.zoom(), OPENING_ZOOM)).center(node);
    const { x1, x2 } = cy.nodes().renderedBoundingBox();
    const [left, right] = [x1 - MARGIN, cy.width() - MARGIN - x2];
    cy.panBy({ x: left > 0 === right > 0 ? 0 : left > 0 ? Math.max(-left, right) : Math.min(-left, right) });
  }

  /** @param {any} lit the elements to stand out, or none for all */
  function highlight(lit) {
    cy.batch(() => {
      cy.elements().removeClass("dim lit");
      if (lit.nonempty()) cy.elements().difference(lit.addClass("lit")).addClass("dim");
    });
  }

  /** @param {string} name */
  function showPath(name) {
    const node = cy.getElementById(name);
    const [above, below] = [node.predecessors(), node.successors()];
    highlight(node.union(above).union(below));
    select(pathChoice, node.nonempty() && names.includes(name) ? name : "");
    select(tagChoice, "");
    const known = lineage.nodes.find((one) => one.name === name);
    fill(details, known && describe(known, above.nodes().size(), below.nodes().size()));
    return node;
  }

  /** @param {string} tag */
  function showTag(tag) {
    const carriers = cy.elements().filter((/** @type {any} */ one) => one.data("tags").includes(tag));
    highlight(carriers);
    select(pathChoice, "");
    fill(
      details,
      tag && muted(`${carriers.nodes().size()} objects and ${carriers.edges().size()} edges carry ${tag}.`),
    );
  }

  /** @type {Record<string, () => unknown>} */
  const keys = {
    ArrowLeft: () => cy.panBy({ x: PAN_STEP }),
    ArrowRight: () => cy.panBy({ x: -PAN_STEP }),
    ArrowUp: () => cy.panBy({ y: PAN_STEP }),
    ArrowDown: () => cy.panBy({ y: -PAN_STEP }),
    "+": () => zoom(ZOOM_STEP),
    "=": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    0: fit,
  };
  canvas.onkeydown = (event) => {
    if (event.key in keys && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      keys[event.key]();
    }
  };
  pathChoice.onchange = ({ target }) => {
    const node = showPath(/** @type {HTMLSelectElement} */ (target).value);
    if (node.nonempty()) showAround(node);
  };
  tagChoice.onchange = ({ target }) => showTag(/** @type {HTMLSelectElement} */ (target).value);

  // It can be drawn only once it is in the page and has a size.
  const placed = new ResizeObserver(() => {
    if (!canvas.clientWidth) return;
    placed.disconnect();
    cy = cytoscape({
      container: canvas,
      elements: elementsOf(lineage),
      style: styleIn(canvas),
      layout: { name: "preset", padding: MARGIN },
      minZoom: 0.02,
      maxZoom: 1.25,
      autoungrabify: true,
      autounselectify: true,
    });
    onLeave(() => cy.destroy());
    onLeave(onThemeChange(() => cy.style(styleIn(canvas))));
    if (cy.zoom() < READABLE_ZOOM) showAround(cy.getElementById(lineage.on));
    cy.on("tap", (/** @type {any} */ { target }) => showPath(target.isNode?.() ? target.id() : ""));
  });
  placed.observe(canvas);

  const buttons = [
    button("Zoom in", () => zoom(ZOOM_STEP)),
    button("Zoom out", () => zoom(1 / ZOOM_STEP)),
    button("Fit", fit),
  ];
  return [h("div", { class: "filters" }, pathChoice, tags.length > 0 && tagChoice, actions(buttons)), canvas, details];
}

/**
 * @param {HTMLElement} label
 * @param {string} value
 */
function select(label, value) {
  /** @type {HTMLSelectElement} */ (label.querySelector("select")).value = value;
}

/**
 * @param {LineageNode} node
 * @param {number} above
 * @param {number} below
 */
function describe({ name, kind, tags }, above, below) {
  return row(
    kind === "outside" ? bdi(name) : objectLink({ on: name, kind }),
    muted(`${kind}, with ${above} upstream and ${below} downstream`),
    tags.map(tagChip),
    (kind === "table" || kind === "view") && link("lineage", { on: name, kind }, "Its own lineage"),
  );
}

/** @param {Lineage} lineage */
function elementsOf({ on, nodes, edges: given }) {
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
  const columnOf = new Map(columns.flatMap((column, i) => column.map((name) => [name, i])));
  const restricted = new Set(nodes.flatMap(({ tags }) => tags.filter((tag) => tag.restricted).map(({ name }) => name)));
  const toneOf = (/** @type {string[]} */ tags) =>
    tags.length > 0 && (tags.some((tag) => restricted.has(tag)) ? "warn" : "accent");
  const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
  ruler.font = `${FONT.size}px ${FONT.family}`;

  let left = 0;
  const boxes = columns.flatMap((column) => {
    const sized = column.map((id) => {
      const node = byName.get(id);
      const tags = [...new Set(node?.tags.map(({ name }) => name))];
      const text = node ? [id, ...tags.map((tag) => `# ${tag}`)] : ["Hidden from you"];
      const width = Math.max(...text.map((line) => ruler.measureText(line).width)) + 2 * PADDING;
      const classes = [toneOf(tags), id === on && "own", node?.kind !== "table" && node?.kind !== "view" && "apart"];
      return { data: { id, tags, label: text.join("\n"), width, height: text.length * FONT.line + PADDING }, classes };
    });
    const width = Math.max(...sized.map(({ data }) => data.width));
    let top = -sized.reduce((sum, { data }) => sum + data.height + GAP.y, 0) / 2;
    left += width + GAP.x;
    return sized.map(({ data, classes }) => {
      top += data.height + GAP.y;
      const position = { x: left - width / 2, y: top - data.height / 2 };
      return { data: { ...data, width }, position, classes: classes.filter(Boolean) };
    });
  });
  const lines = edges.map(({ source, target, carries = [], blocked }, i) => {
    const label = [...carries, ...blocked.map((tag) => `stops ${tag}`)].join("\n");
    // A straight one would run behind the boxes of the columns between.
    const way = source !== target && ((columnOf.get(target) ?? 0) - (columnOf.get(source) ?? 0) === 1 ? "near" : "far");
    return {
      data: { id: `\0e${i}`, source, target, tags: carries, label },
      classes: [toneOf(carries), way].filter(Boolean),
    };
  });
  return { nodes: boxes, edges: lines };
}

/** @param {HTMLElement} element a canvas knows no CSS variables, so they are resolved here */
function styleIn(element) {
  const [page, panel, text, grey, accent, warn] = ["page", "panel", "text", "muted", "accent", "warn"].map((name) => {
    element.style.color = `var(--${name})`;
    return getComputedStyle(element).color;
  });
  const font = { "font-family": FONT.family, "text-wrap": "wrap", "min-zoomed-font-size": 4, label: "data(label)" };
  return Object.entries({
    node: {
      ...font,
      "text-max-width": "10000px",
      shape: "round-rectangle",
      width: "data(width)",
      height: "data(height)",
      color: text,
      "font-size": FONT.size,
      "line-height": FONT.line / FONT.size,
      "text-valign": "center",
      "background-color": page,
      "border-color": grey,
      "border-width": 1,
    },
    edge: {
      ...font,
      width: 1.3,
      color: grey,
      "font-size": 11,
      "curve-style": "bezier",
      "line-color": grey,
      "target-arrow-color": grey,
      "target-arrow-shape": "triangle",
      "text-background-color": panel,
      "text-background-opacity": 1,
      "text-background-padding": 2,
    },
    "edge.near": { "source-endpoint": "50% 0", "target-endpoint": "-50% 0" },
    "edge.far": { "curve-style": "unbundled-bezier", "control-point-distances": 90 },
    "node.apart": { "border-style": "dashed" },
    "node.accent": { "border-color": accent },
    "node.warn": { "border-color": warn },
    "node.own": { "border-width": 3 },
    "edge.accent": { color: accent, "line-color": accent, "target-arrow-color": accent },
    "edge.warn": { color: warn, "line-color": warn, "target-arrow-color": warn },
    "edge.lit": { width: 2.5 },
    ".dim": { opacity: 0.2 },
  }).map(([selector, style]) => ({ selector, style }));
}
