import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { objectLink } from "../parts/links.js";
import { chip, later, note, page, table } from "../parts/widgets.js";

/** @param {Params} params */
export function searchView({ text }) {
  return page("Search", h("h1", {}, "Search for ", h("bdi", {}, text)), later(api.get("search", { text }), results));
}

/** @param {Found} found */
function results({ results, truncated, incomplete }) {
  const rows = results.map((hit) => [
    objectLink(hit),
    hit.kind,
    h("bdi", {}, hit.columns.join(", ")),
    hit.tags.map((tag) => chip(tag, "accent")),
  ]);
  return [
    table(["Name", "Kind", "Matching columns", "Tags"], rows, "No name, column or tag that you can see has that text."),
    truncated && note("There are more: search for a longer text."),
    incomplete.length > 0 && note(`Not yet looked through in full: ${incomplete.join(", ")}`),
  ];
}
