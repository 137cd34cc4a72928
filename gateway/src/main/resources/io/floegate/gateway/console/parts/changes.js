// The dialogs that grant, deny, revoke and ask for access.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import { timestamp } from "../lib/time.js";
import { openDialog } from "./dialog.js";
import { whatOf } from "./grants.js";
import { chip, choice, factList, field, note, privilegeList, problem, table } from "./widgets.js";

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
    ({ privileges, refs, ...terms }) => ({
      ...terms,
      effect,
      privileges: words(privileges),
      refs: refs && words(refs),
    }),
    fields(
      privilegesField(access.grantable),
      granteeField("To", "to", access),
      field("For", "for", { placeholder: "30m, 8h, 7d; empty for no end" }),
      field("Refs", "refs", { placeholder: "audit_*; empty for all" }),
      field("Reason", "reason", { class: "wide" }),
    ),
  );
}

/** @param {Access} access */
export function revokeDialog(access) {
  changeDialog(
    "revocations",
    "Revoke",
    access,
    (values) => ({ ...values, privileges: words(values.privileges) }),
    fields(
      privilegesField(access.grantable),
      granteeField("From", "from", access),
      choice("Takes back", "effect", [
        ["allow", "an allow"],
        ["deny", "a deny"],
      ]),
      note("It takes back each such grant on this object, whatever its end or its refs."),
    ),
  );
}

/**
 * Takes back one row of the grants, and leaves the grantee's others alone.
 * @param {Bundle} bundle
 */
export function revokeRowDialog(bundle) {
  const { id, to, effect, preset, privileges, expiresAt, reason } = bundle;
  changeDialog(
    "revocations",
    "Revoke",
    bundle,
    () => ({ from: to[0], effect, privileges: preset ? [preset] : privileges, givenWith: id }),
    factList({
      From: h("bdi", {}, to[0]),
      What: whatOf(bundle),
      Ends: expiresAt && timestamp(expiresAt),
      Reason: reason && h("bdi", {}, reason),
    }),
  );
}

/** @param {{on: string, kind?: string | null}} place */
export function requestDialog({ on, kind }) {
  openDialog({
    title: ["Request access to ", h("bdi", {}, on)],
    verb: "Request",
    content: fields(
      privilegesField([]),
      field("For", "for", { placeholder: "30m, 8h, 7d", required: true }),
      field("Reason", "reason", { class: "wide", required: true }),
    ),
    apply: (values) =>
      api.post("requests", { ...values, on, kind, privileges: words(values.privileges) }).then(() => go(href("inbox"))),
  });
}

/** @param {Preview} preview */
export function previewTable({ changes, grantCount, truncated, warnings = [] }) {
  const rows = changes.map(({ principal, on, gained, lost }) => [
    h("bdi", {}, principal),
    h("bdi", {}, on || "the service"),
    [
      gained.length > 0 && h("div", { class: "shift" }, chip("gains", "good"), privilegeList(gained)),
      lost.length > 0 && h("div", { class: "shift" }, chip("loses", "bad"), privilegeList(lost)),
    ],
  ]);
  const nobody = grantCount
    ? "Nobody gains or loses. Other grants, denies or restrictions decide the same, or the role has no holder."
    : "There is no such grant here to revoke.";
  return [
    ...warnings.map((warning) => problem(warning)),
    table(["Who", "On", "Change"], rows, truncated ? "" : nobody),
    truncated && problem("The change reaches too far to preview in full: there may be more than this."),
  ];
}

/**
 * @param {string} path
 * @param {string} verb
 * @param {Place} place
 * @param {(values: Record<string, string>) => object} bodyOf
 * @param {Child} content
 */
function changeDialog(path, verb, { on, kind }, bodyOf, content) {
  // The service has no name.
  const place = { on: on || undefined, kind };
  openDialog({
    title: [`${verb} on the ${kind} `, h("bdi", {}, on)],
    content,
    verb,
    preview: (values) => api.post(path, { ...bodyOf(values), ...place, dryRun: true }).then(previewTable),
    apply: (values) => api.post(path, { ...bodyOf(values), ...place }),
  });
}

/** @param {Child[]} children */
function fields(...children) {
  return h("div", { class: "fields" }, children);
}

/** @param {string[]} grantable */
function privilegesField(grantable) {
  return suggesting("Preset or privileges", "privileges", "reader, TABLE_DROP", [...PRESETS, ...grantable]);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Access} access
 */
function granteeField(label, name, { grants, holders }) {
  const known = [
    ...grants.flatMap(({ to }) => to),
    ...holders.map((one) => (one.group ? one.name : `principal:${one.name}`)),
  ];
  return suggesting(label, name, GRANTEE, [...new Set(known)].sort());
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} placeholder
 * @param {string[]} options
 */
function suggesting(label, name, placeholder, options) {
  return [
    field(label, name, { placeholder, required: true, list: `${name}-options` }),
    h(
      "datalist",
      { id: `${name}-options` },
      options.map((option) => h("option", { value: option })),
    ),
  ];
}
