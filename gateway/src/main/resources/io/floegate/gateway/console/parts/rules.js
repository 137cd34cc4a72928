// Column masks and row filters.

import { api } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { termOf } from "../lib/time.js";
import { user } from "../lib/user.js";
import { openDialog } from "./dialog.js";
import { checkbox, choice, field, fields, GRANTEE, lengthField, reasonField, suggesting } from "./fields.js";
import { granteeLink } from "./links.js";
import { effectOf, endOf, withOneTerm } from "./previews.js";
import { button, chip, later, muted, note, section, table } from "./widgets.js";

/** @type {Schemas["MaskView"]["with"][]} */
const ACTIONS = [
  "replace-with-null",
  "mask-to-fixed-value",
  "mask-alphanum",
  "show-first-4",
  "show-last-4",
  "truncate-to-year",
  "truncate-to-month",
  "sha-256-global",
  "sha-256-query-local",
];

/**
 * @param {Promise<Schemas["MaskView"][]>} masks
 * @param {Summary | "tags" | false} managed the table whose masks the user may change, or those on tags
 */
export function maskSection(masks, managed) {
  /** @param {Schemas["MaskView"]} mask */
  const rowOf = (mask) => [
    mask.tag ? ["the tag ", chip(mask.tag, "accent")] : h("code", {}, bdi(mask.column)),
    chip(mask.with, "warn"),
    mask.except.length ? grantees(mask.except) : muted("nobody"),
    termOf(mask),
    bdi(mask.reason),
    (mask.tag ? user.mayOnService("tag") : managed) &&
      removal("masks", mask.id, ["the mask on ", bdi(mask.tag ?? mask.column)]),
  ];
  return section(
    ["Masks", managed && button("Add a mask", () => maskDialog(managed))],
    later(masks, (found) => table(["On", "Mask", "Except for", "When", "Why", ""], found.map(rowOf), "No masks.")),
  );
}

/** @param {Summary} object */
export function filterSection({ on, may }) {
  const manages = may.includes("guard");
  /** @param {Schemas["FilterView"]} filter */
  const rowOf = (filter) => [
    filter.where ? h("code", {}, bdi(filter.where)) : "all rows",
    grantees(filter.to),
    termOf(filter),
    bdi(filter.reason),
    manages && removal("filters", filter.id, ["the filter on ", bdi(on)]),
  ];
  return section(
    ["Row filters", manages && button("Add a filter", () => filterDialog(on))],
    later(api.get("filters", { on }), ({ filters }) => [
      table(["Rows", "To", "When", "Why", ""], filters.map(rowOf), "No row filters."),
      filters.length > 0 && note("A reader whom no filter names gets no rows."),
    ]),
  );
}

/**
 * @param {Summary | "tags"} table
 * @param {string} [column]
 */
export function maskDialog(table, column) {
  const subject =
    table === "tags"
      ? field("Tag", "tag", { placeholder: "PII.EMAIL", required: true })
      : !column && suggesting("Column", "column", "", table.columns?.map(({ name }) => name) ?? []);
  ruleDialog(
    table === "tags"
      ? "Mask every column that carries a tag"
      : ["Mask ", column ? bdi(column) : "a column", " of ", bdi(table.on)],
    "Mask",
    "masks",
    fields(
      subject,
      choice("With", "with", ACTIONS),
      field("Except for", "except", { placeholder: `${GRANTEE}, with commas` }),
      lengthField(),
      reasonField(),
    ),
    ({ except, ...terms }) => ({
      on: table === "tags" ? undefined : table.on,
      column,
      ...withOneTerm(terms),
      except: granteesIn(except),
    }),
  );
}

/** @param {string} on */
function filterDialog(on) {
  ruleDialog(
    ["Filter the rows of ", bdi(on)],
    "Filter",
    "filters",
    fields(
      field("Rows where", "where", { placeholder: "region = 'EU'", class: "wide" }),
      checkbox("All rows, in place of a condition", "allRows"),
      field("To", "to", { placeholder: `${GRANTEE}, with commas`, required: true }),
      lengthField(),
      reasonField(),
    ),
    ({ to, allRows, ...terms }) => ({ on, ...withOneTerm(terms), allRows: !!allRows, to: granteesIn(to) }),
  );
}

/**
 * @param {string} rules
 * @param {string} id
 * @param {Child} name
 */
function removal(rules, id, name) {
  return button(
    "Remove",
    () => ruleDialog(["Remove ", name], "Remove", `${rules}/removals`, null, () => ({ id })),
    "small",
  );
}

/**
 * @param {Child} title
 * @param {string} verb
 * @param {string} path
 * @param {Child} content
 * @param {(values: Values) => object} bodyOf
 */
function ruleDialog(title, verb, path, content, bodyOf) {
  openDialog({
    title,
    verb,
    content,
    repeatable: true,
    preview: async (values) => {
      /** @type {RuleEffect} */
      const effect = await api.post(path, { ...bodyOf(values), dryRun: true });
      return { shown: effectOf(effect, "Nobody would read anything else than now."), pinned: endOf(effect) };
    },
    apply: (values) => api.post(path, bodyOf(values)).then(() => null),
  });
}

/** @param {string[]} names */
function grantees(names) {
  return names.map((name) => h("div", {}, granteeLink(name)));
}

/**
 * A comma does not end a name in double quotes, or an LDAP group's, as in cn=eu,ou=sales.
 * @param {string | undefined} text
 */
function granteesIn(text = "") {
  const names = (text.match(/(?:"[^"]*"|[^,]|,(?=\s*\w+=))+/g) ?? []).map((name) => name.trim()).filter(Boolean);
  const unclear = names.find((name, i) => /^group:[^"]/i.test(names[i - 1] ?? "") && !/^("|\w+:)/.test(name));
  if (unclear) {
    throw new Failure(
      `${unclear} can be a role, or part of the group's name. Write role:${unclear}, or put the group in double quotes.`,
    );
  }
  return names.map((name) => name.replace(/^(\w+:)?"(.*)"$/, "$1$2"));
}
