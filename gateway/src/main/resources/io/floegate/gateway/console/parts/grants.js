// How grants are shown, wherever they are.

import { bdi, h } from "../lib/dom.js";
import { localTime, termOf } from "../lib/time.js";
import { objectLink } from "./links.js";
import { chip, lines, muted, privilegeList, row, table } from "./widgets.js";

/**
 * Joins the grants that differ only in their privilege, as those of a preset do. Denies come first.
 * @param {Grant[]} grants
 * @returns {Bundle[]}
 */
export function bundles(grants) {
  const groups = Map.groupBy(grants, (one) =>
    JSON.stringify([
      one.effect === "allow",
      one.on,
      one.kind,
      one.role,
      one.notBefore,
      one.expiresAt,
      one.refs,
      one.reason,
      one.hindrance && one.id,
    ]),
  );
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => ({
      ...group[0],
      privileges: group.map(({ privilege }) => privilege),
      obligations: group.find((one) => one.obligations)?.obligations,
    }));
}

/** @param {Bundle} bundle */
export function whatOf({ effect, preset, privileges, refs }) {
  return row(
    effect === "deny" && chip("deny", "bad"),
    preset ? chip(preset, "", privileges.join("\n")) : privilegeList(privileges),
    refs && muted(`refs ${refs.join(", ")}`),
  );
}

/**
 * @param {{presets: string[], privileges: string[]}} held
 * @param {import("./widgets.js").Tone} tone
 */
export function heldOf({ presets, privileges }, tone = "good") {
  return [
    presets.map((preset) => chip(preset, tone)),
    privileges.includes("OWNERSHIP") && chip("owner", "accent"),
    privileges.includes("CATALOG_MANAGE_ACCESS") && chip("manages access", "accent"),
    privileges.length ? privilegeList(privileges, presets.length ? 1 : 3) : muted("nothing"),
  ];
}

/** @param {string[] | undefined} obligations */
export function obligationsOf(obligations) {
  return obligations && h("details", {}, h("summary", {}, chip("masked or filtered", "warn")), lines(obligations));
}

/** @param {Grant} grant */
export function originOf({ grantedBy, grantedAt, reason }) {
  return [
    reason && h("div", {}, bdi(reason)),
    grantedAt && muted("by ", bdi(grantedBy ?? "the gateway"), `, ${localTime(grantedAt)}`),
  ];
}

/**
 * One principal's grants, with the roles that lead to each.
 * @param {Grant[]} grants
 * @param {string | undefined} past the moment that is shown, unless it is the present
 * @param {string} whenEmpty
 */
export function chainTable(grants, past, whenEmpty) {
  const rows = bundles(grants).map((bundle) => [
    objectLink(bundle),
    [
      whatOf(bundle),
      bundle.hindrance && h("div", { class: "hindrance" }, `Of no use: ${bundle.hindrance}`),
      obligationsOf(bundle.obligations),
    ],
    bdi(bundle.chain),
    termOf(bundle, past),
    originOf(bundle),
  ]);
  return table(["On", "What", "Through", "When", "Why"], rows, whenEmpty);
}

/** @param {{revision: number, unknown: string[]}} answer */
export function caveats({ revision, unknown }) {
  return h(
    "details",
    { class: "note" },
    h("summary", {}, `From revision ${revision} of the log. What that cannot tell`),
    h(
      "ul",
      {},
      unknown.map((text) => h("li", {}, text)),
    ),
  );
}
