// Who has access to one object, and the grants behind that.

import { bdi, h } from "../lib/dom.js";
import { localTime, termOf } from "../lib/time.js";
import { grantDialog, revokeDialog, revokeRowDialog } from "./grant-dialogs.js";
import { bundles, caveats, heldOf, obligationsOf, originOf, whatOf } from "./grants.js";
import { granteeLink, objectLink, principalLink } from "./links.js";
import { button, chip, muted, note, row, section, table, warning } from "./widgets.js";

/** @type {Record<string, string>} */
const HINDRANCES = {
  "not-yet": "not yet",
  "cut-off": "not inherited",
  "other-ref": "other refs only",
  "other-environment": "of another environment",
  "no-environment": "without an environment",
  "read-only": "read-only catalog",
  obligations: "queries only",
};

/**
 * @param {Access} access
 * @param {Summary | null} present null for a moment in the past, at which nothing can be changed
 */
export function accessSections(access, present) {
  const past = present ? undefined : access.at;
  const byId = new Map(access.grants.map((grant) => [grant.id, grant]));
  const holders = access.holders.map((holder) => [
    principalLink(holder.name),
    abilitiesOf(holder),
    waysOf(holder, byId, access, past),
  ]);
  const grants = bundles(access.grants).map((bundle) => [
    bundle.to.map((grantee) => h("div", {}, granteeLink(grantee))),
    whatOf(bundle),
    isOn(bundle, access) ? "here" : objectLink(bundle),
    termOf(bundle, past),
    originOf(bundle),
    bundle.direct
      ? present && mayRevoke(bundle, present) && button("Revoke", () => revokeRowDialog(bundle), "small")
      : muted("role ", bdi(bundle.role)),
  ]);
  const buttons = present?.may.includes("grant") && [
    button("Revoke", () => revokeDialog(access)),
    present.may.includes("guard") && button("Deny", () => grantDialog(access, "deny")),
    button("Grant", () => grantDialog(access, "allow"), "primary"),
  ];
  return [
    section(
      ["Who has access", buttons],
      present &&
        access.shadowUntil &&
        warning(`Until ${localTime(access.shadowUntil)}, shadow mode also lets in those who have no grant.`),
      table(["Who", "Can", "Through"], holders, "Nobody has access."),
      access.truncated && warning("Only the first 1,000 were asked about. 'floegate audit who-can' asks about all."),
    ),
    section(
      "Grants",
      !access.inherits && note("Inheritance is off here: allows from above do not reach it."),
      table(["To", "What", "On", "When", "Why", ""], grants, "There is no grant here or above that you may audit."),
      caveats(access),
    ),
  ];
}

/**
 * An owner takes back plain allows. Ownership itself is handed over.
 * @param {Bundle} bundle
 * @param {Summary} object
 */
function mayRevoke(bundle, object) {
  const may = isOn(bundle, object) ? object.may : (object.mayAbove[bundle.on] ?? []);
  const guards =
    bundle.effect === "deny" || bundle.privileges.some((one) => /MANAGE_ACCESS|TAG_MANAGE|AUDIT_READ/.test(one));
  return may.includes(guards ? "guard" : "grant") && !bundle.privileges.includes("OWNERSHIP");
}

/** @param {Holder} holder */
function abilitiesOf(holder) {
  return row(
    heldOf(holder),
    obligationsOf(holder.obligations),
    Object.entries(holder.hindered).map(([cause, kept]) =>
      chip(
        cause === "denied" ? `${kept.length} denied` : (HINDRANCES[cause] ?? cause),
        cause === "denied" ? "bad" : "warn",
        `Keeps from:\n${kept.join("\n")}`,
      ),
    ),
  );
}

/**
 * @param {Holder} holder
 * @param {Map<string, Grant>} grants
 * @param {Access} access
 * @param {string | undefined} past
 */
function waysOf({ name, group, via }, grants, access, past) {
  const chains = new Map(via.map(({ grant, chain }) => [grant, chain]));
  const self = group ? name : `principal:${name}`;
  return bundles(via.flatMap(({ grant }) => grants.get(grant) ?? [])).map((bundle) => {
    // Neither the holder nor a role that was made for a direct grant says anything new.
    const steps = chains
      .get(bundle.id)
      ?.slice(0, bundle.direct ? -1 : undefined)
      .filter((step) => step !== self);
    return row(
      bdi(steps?.join(" › ") || "directly"),
      whatOf(bundle),
      !isOn(bundle, access) && h("span", {}, "on ", objectLink(bundle)),
      termOf(bundle, past),
    );
  });
}

/**
 * @param {Place} one
 * @param {Place} other
 */
function isOn(one, other) {
  return one.on === other.on && one.kind === other.kind;
}
