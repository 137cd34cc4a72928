import { api } from "../lib/api.js";
import { bdi } from "../lib/dom.js";
import { objectLink } from "../parts/links.js";
import { chip, heading, later, note, page, table } from "../parts/widgets.js";

const MOST = "1000";

/** @param {Params} params */
export function searchView({ text }) {
  return page(
    "Search",
    heading(["Search for ", bdi(text)]),
    later(api.get("search", { text, limit: MOST, outside: "true" }), results),
  );
}

/** @param {Found} found */
function results({ results, truncated, incomplete, columnsHidden }) {
  const rows = results.map((hit) => [
    objectLink(hit),
    hit.kind === "outside" ? "outside dataset" : hit.kind,
    bdi(hit.columns.join(", ")),
    hit.tags.map((tag) => chip(tag, "accent")),
  ]);
  return [
    table(["Name", "Kind", "Matching columns", "Tags"], rows, "No name, column or tag that you can see has that text."),
    truncated && note("There are more: search for a longer text."),
    columnsHidden && note("The columns of tables that you may not load were not searched."),
    incomplete.length > 0 && note(`Not yet looked through in full: ${incomplete.join(", ")}`),
  ];
}
