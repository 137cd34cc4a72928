// The dialogs that grant, deny, revoke and ask for access.

import { api } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { words } from "../lib/names.js";
import { go, href, redraw } from "../lib/router.js";
import { localTime, timestamp } from "../lib/time.js";
import { openDialog } from "./dialog.js";
import { choice, field, fields, GRANTEE, lengthField, reasonField, suggesting } from "./fields.js";
import { whatOf } from "./grants.js";
import { objectLink } from "./links.js";
import { effectOf, endOf, withOneTerm } from "./previews.js";
import { factList, note, problem } from "./widgets.js";

const PRESETS = ["reader", "writer", "ddl", "maintainer"];
const NO_CHANGE =
  "Nobody gains or loses. Other grants, denies or restrictions decide the same, or the role has no holder.";

/**
 * @param {Access} access
 * @param {"allow" | "deny"} effect
 */
export function grantDialog(access, effect) {
  const { on, kind } = access;
  const verb = effect === "deny" ? "Deny" : "Grant";
  /** @param {Values} values */
  const bodyOf = ({ privileges, refs, ...terms }) => ({
    ...withOneTerm(terms),
    on,
    kind,
    effect,
    privileges: words(privileges),
    refs: refs && [refs],
  });
  openDialog({
    title: [`${verb} on the ${kind} `, bdi(on)],
    verb,
    repeatable: true,
    content: fields(
      privilegesField(access.grantable),
      suggesting("To", "to", GRANTEE, granteesOf(access)),
      lengthField(),
      field("Refs", "refs", { placeholder: "audit_*, main; empty for all" }),
      reasonField(),
    ),
    preview: async (values) => {
      /** @type {Preview} */
      const preview = await api.post("grants", { ...bodyOf(values), dryRun: true });
      const end = note(preview.expiresAt ? `It ends at ${localTime(preview.expiresAt)}.` : "It has no end.");
      return { shown: [effectOf(preview, NO_CHANGE), end], pinned: endOf(preview) };
    },
    apply: (values) => api.post("grants", bodyOf(values)).then(() => null),
  });
}

/** @param {Access} access */
export function revokeDialog(access) {
  const content = fields(
    privilegesField(access.grantable),
    suggesting("From", "from", GRANTEE, granteesOf(access)),
    choice("Takes back", "effect", [
      ["allow", "an allow"],
      ["deny", "a deny"],
    ]),
    note("It takes back each such grant on this object, whatever its end or its refs."),
  );
  revoking(
    access,
    content,
    (values) => ({ ...values, privileges: words(values.privileges) }),
    ({ from, effect }) => {
      const above = access.grants.filter(
        (one) => one.to.includes(from) && one.effect === effect && one.on !== access.on,
      );
      const places = [...new Map(above.map((grant) => [grant.on, grant])).values()];
      return [
        problem("There is no such grant on this object, so nothing is revoked."),
        places.map((place) =>
          h("p", {}, bdi(from), " has a grant on ", objectLink(place), ", which is inherited here."),
        ),
      ];
    },
  );
}

/**
 * Takes back one row of the grants, and leaves the grantee's others alone.
 * @param {Bundle} bundle
 */
export function revokeRowDialog(bundle) {
  const { id, to, effect, preset, privileges, expiresAt, reason } = bundle;
  revoking(
    bundle,
    factList({
      From: bdi(to[0]),
      What: whatOf(bundle),
      Ends: expiresAt && timestamp(expiresAt),
      Reason: reason && bdi(reason),
    }),
    () => ({ from: to[0], effect, privileges: preset ? [preset] : privileges, givenWith: id }),
    () => {
      redraw();
      return problem(
        "This grant is no longer on the object of that name, so nothing is revoked. Either it has ended, or its table was renamed and has taken the grant along: the grantee's page shows where it is.",
      );
    },
  );
}

/**
 * Without a place, it asks for the name. The gateway does not say whether that exists.
 * @param {{on: string, kind?: string | null}} [place]
 */
export function requestDialog(place) {
  openDialog({
    title: place ? ["Request access to ", bdi(place.on)] : "Request access",
    verb: "Request",
    content: fields(
      !place &&
        field("Table, view or namespace", "on", { placeholder: "prod.sales.orders", required: true, class: "wide" }),
      privilegesField([]),
      field("For", "for", { placeholder: "30m, 8h, 7d", required: true }),
      field("Reason", "reason", { class: "wide", required: true }),
    ),
    apply: async (values) => {
      await api.post("requests", { on: place?.on, kind: place?.kind, ...values, privileges: words(values.privileges) });
      go(href("inbox"));
      return null;
    },
  });
}

/**
 * @param {Place} place
 * @param {Child} content
 * @param {(values: Values) => object} bodyOf
 * @param {(values: Values) => Child} whenNone
 */
function revoking({ on, kind }, content, bodyOf, whenNone) {
  openDialog({
    title: [`Revoke on the ${kind} `, bdi(on)],
    verb: "Revoke",
    repeatable: true,
    content,
    preview: async (values) => {
      /** @type {Preview} */
      const preview = await api.post("revocations", { ...bodyOf(values), on, kind, dryRun: true });
      return preview.grantCount
        ? { shown: effectOf(preview, NO_CHANGE) }
        : { shown: whenNone(values), pointless: true };
    },
    apply: async (values) => {
      const { revoked } = await api.post("revocations", { ...bodyOf(values), on, kind });
      return !revoked.length && whenNone(values);
    },
  });
}

/** @param {string[]} grantable */
function privilegesField(grantable) {
  return suggesting("Preset or privileges", "privileges", "reader, TABLE_DROP", [...PRESETS, ...grantable]);
}

/** @param {Access} access */
export function granteesOf({ grants, holders }) {
  const known = [
    ...grants.flatMap(({ to }) => to),
    ...holders.map((one) => (one.group ? one.name : `principal:${one.name}`)),
  ];
  return [...new Set(known)].sort();
}
