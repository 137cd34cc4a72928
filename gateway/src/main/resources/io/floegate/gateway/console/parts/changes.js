// The dialogs that grant, deny, revoke and ask for access.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import { openDialog } from "./dialog.js";
import { chip, choice, field, note, privilegeList, problem, table } from "./widgets.js";

const PRESETS = ["reader", "writer", "ddl", "maintainer"];
const GRANTEE = "a role, principal:NAME or group:NAME";

/** @param {string} text */
const words = (text) => text.split(/[\s,]+/).filter(Boolean);

/**
 * @param {Access} access
 * @param {"allow" | "deny"} effect
 */
export function grantDialog(access, effect) {
  const verb = effect === "deny" ? "Deny" : "Grant";
  changeDialog(
    "grants",
    verb,
    access,
    false,
    ({ privileges, refs, ...terms }) => ({
      ...terms,
      effect,
      privileges: words(privileges),
      refs: refs && words(refs),
    }),
    [
      privilegesField(access.grantable),
      granteeField("To", "to", access),
      field("For", "for", { placeholder: "30m, 8h, 7d; empty for no end" }),
      field("Refs", "refs", { placeholder: "audit_*; empty for all" }),
      field("Reason", "reason", { class: "wide" }),
    ],
  );
}

/**
 * @param {Access} access
 * @param {Bundle} [bundle] fills the form in
 */
export function revokeDialog(access, bundle) {
  changeDialog(
    "revocations",
    "Revoke",
    bundle ?? access,
    !!bundle,
    (values) => ({ ...values, privileges: words(values.privileges) }),
    [
      privilegesField(access.grantable, bundle && (bundle.preset ?? bundle.privileges.join(", "))),
      granteeField("From", "from", access, bundle?.to[0]),
      choice(
        "Takes back",
        "effect",
        [
          ["allow", "an allow"],
          ["deny", "a deny"],
        ],
        bundle?.effect,
      ),
      note("It takes back each such grant on this object, whatever its end or its refs."),
    ],
  );
}

/** @param {{on: string, kind?: string | null}} place */
export function requestDialog({ on, kind }) {
  openDialog({
    title: ["Request access to ", h("bdi", {}, on)],
    verb: "Request",
    content: h(
      "div",
      { class: "fields" },
      privilegesField([]),
      field("For", "for", { placeholder: "30m, 8h, 7d", required: true }),
      field("Reason", "reason", { class: "wide", required: true }),
    ),
    apply: (values) =>
      api.post("requests", { ...values, on, kind, privileges: words(values.privileges) }).then(() => go(href("inbox"))),
  });
}

/** @param {Preview} preview */
export function previewTable({ changes, grantCount, truncated }) {
  const rows = changes.map(({ principal, on, gained, lost }) => [
    h("bdi", {}, principal),
    h("bdi", {}, on || "the service"),
    [
      gained.length > 0 && h("div", { class: "shift" }, chip("gains", "good"), privilegeList(gained)),
      lost.length > 0 && h("div", { class: "shift" }, chip("loses", "bad"), privilegeList(lost)),
    ],
  ]);
  const nobody = grantCount
    ? "Nobody gains or loses now. Other grants, denies or restrictions decide the same, or the role has no holder."
    : "There is no such grant here to revoke.";
  return [
    table(["Who", "On", "Change"], rows, truncated ? "" : nobody),
    truncated && problem("The change reaches too far to preview in full: there may be more than this."),
  ];
}

/**
 * @param {string} path
 * @param {string} verb
 * @param {Place} place
 * @param {boolean} filledIn
 * @param {(values: Record<string, string>) => object} bodyOf
 * @param {Child[]} fields
 */
function changeDialog(path, verb, { on, kind }, filledIn, bodyOf, fields) {
  openDialog({
    title: [`${verb} on `, h("bdi", {}, on)],
    content: h("div", { class: "fields" }, fields),
    verb,
    filledIn,
    preview: (values) => api.post(path, { ...bodyOf(values), on, kind, dryRun: true }).then(previewTable),
    apply: (values) => api.post(path, { ...bodyOf(values), on, kind }),
  });
}

/**
 * @param {string[]} grantable
 * @param {string} [value]
 */
function privilegesField(grantable, value) {
  return suggesting("Preset or privileges", "privileges", "reader, TABLE_DROP", [...PRESETS, ...grantable], value);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Access} access
 * @param {string} [value]
 */
function granteeField(label, name, { grants, holders }, value) {
  const known = [
    ...grants.flatMap(({ to }) => to),
    ...holders.map((one) => (one.group ? one.name : `principal:${one.name}`)),
  ];
  return suggesting(label, name, GRANTEE, [...new Set(known)].sort(), value);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} placeholder
 * @param {string[]} options
 * @param {string} [value]
 */
function suggesting(label, name, placeholder, options, value) {
  return [
    field(label, name, { placeholder, value, required: true, list: `${name}-options` }),
    h(
      "datalist",
      { id: `${name}-options` },
      options.map((option) => h("option", { value: option })),
    ),
  ];
}
