// The tags of an object or an outside dataset.

import { own } from "../lib/api.js";
import { bdi } from "../lib/dom.js";
import { changeDialog } from "./dialog.js";
import { field } from "./fields.js";
import { button, chip, later, muted, section, table } from "./widgets.js";

/** @typedef {{on: string, kind?: string, may: string[]}} Tagged */

/** @param {Tag} tag */
export function tagChip({ name, column, restricted }) {
  const text = [name, column && [" on ", bdi(column)], restricted && " · restricted"];
  return chip(text, restricted ? "warn" : "accent");
}

/**
 * @param {Tagged} object
 * @param {Promise<Tag[]>} tags
 */
export function tagSection(object, tags) {
  const manages = object.may.includes("tag");
  /** @param {Tag} tag */
  const rowOf = (tag) => [
    tagChip(tag),
    tag.direct ? muted("set here") : bdi(tag.via?.join(" › ")),
    manages && tag.direct && button("Remove", () => removalDialog(object, tag), "small"),
  ];
  return section(
    ["Tags", manages && button("Add a tag", () => tagDialog(object))],
    later(tags, (found) => table(["Tag", "Came by way of", ""], found.map(rowOf), "No tags.")),
  );
}

/**
 * @param {Tagged} object
 * @param {string} [column]
 */
export function tagDialog({ on, kind }, column) {
  changeDialog({
    title: ["Tag ", column && ["the column ", bdi(column), " of "], bdi(on)],
    verb: "Tag",
    content: field("Tag", "tag", { placeholder: "PII.EMAIL", required: true }),
    call: ({ tag }) => own("POST", "tags", { tag, on, kind, column }),
  });
}

/**
 * @param {Tagged} object
 * @param {Tag} tag
 */
function removalDialog({ on, kind }, { name, column }) {
  changeDialog({
    title: [`Remove ${name} from `, column && ["the column ", bdi(column), " of "], bdi(on)],
    verb: "Remove",
    call: () => own("POST", "tags/removals", { tag: name, on, kind, column: column?.replace(/ \(dropped\)$/, "") }),
  });
}
