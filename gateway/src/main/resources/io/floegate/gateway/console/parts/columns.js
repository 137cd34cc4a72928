// A table's columns, with their tags and masks.

import { bdi, h } from "../lib/dom.js";
import { maskDialog } from "./rules.js";
import { tagChip, tagDialog } from "./tags.js";
import { actions, button, chip, later, muted, note, section, table, warning } from "./widgets.js";

/**
 * @param {Summary} object
 * @param {object} more
 * @param {Promise<Summary>} more.reader the same object, as the user or somebody else gets it
 * @param {string | null} more.who that somebody
 * @param {Promise<Tag[]> | null} more.tags
 * @param {Promise<Schemas["MaskView"][]> | null} more.masks null for whoever may not know of them
 */
export function columnSection(object, { reader, who, tags, masks }) {
  if (!object.columns) return section("Columns", note("Seeing the columns takes the right to load it."));
  const { may, kind, moreColumns } = object;
  return section(
    "Columns",
    later(Promise.all([reader, tags, masks]), ([{ columns = [], rights }, carried, rules]) => {
      const gets = kind === "table" && (who ? `${who} gets` : "You get");
      const reads = rights?.privileges.includes("TABLE_READ_DATA");
      const rows = columns.map(({ name, type, masked }) => {
        const own = carried?.filter(({ column }) => column === name) ?? [];
        const value = masked.length ? masked.map((action) => chip(action, "warn")) : "its values";
        return [
          h("code", {}, bdi(name)),
          type,
          own.map((tag) => tagChip({ ...tag, column: null })),
          ...(rules ? [rules.filter((mask) => holdsFor(mask, name, own)).map((mask) => chip(mask.with, "warn"))] : []),
          ...(gets ? [reads ? value : muted("no data")] : []),
          actions(
            may.includes("tag") && button("Tag", () => tagDialog(object, name), "small"),
            may.includes("guard") && kind === "table" && button("Mask", () => maskDialog(object, name), "small"),
          ),
        ];
      });
      return table(
        ["Column", "Type", "Tags", ...(rules ? ["Masks"] : []), ...(gets ? [gets] : []), ""],
        rows,
        "No column is on record.",
      );
    }),
    moreColumns && warning("It has more columns than the gateway keeps on record."),
  );
}

/**
 * A mask on a tag also holds for the tags under it, as PII does for PII.EMAIL.
 * @param {Schemas["MaskView"]} mask
 * @param {string} column
 * @param {Tag[]} tags
 */
function holdsFor(mask, column, tags) {
  return mask.column === column || tags.some(({ name }) => `${name}.`.startsWith(`${mask.tag}.`));
}
