// The changes to principals, roles and jobs that several views offer.

import { api, management, own } from "../lib/api.js";
import { bdi } from "../lib/dom.js";
import { timestamp } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog } from "./dialog.js";
import { field, fields, reasonField, suggesting } from "./fields.js";
import { button, note, table, warning } from "./widgets.js";

const MOST_SUGGESTED = 1000;

/** @param {{principal?: string, role?: string}} given it asks for the other */
export async function assignmentDialog({ principal, role }) {
  const listed = await api.managed(role ? "principals" : "principal-roles").catch(() => ({}));
  /** @type {string[]} */
  const names = (listed.principals ?? listed.roles ?? [])
    .slice(0, MOST_SUGGESTED)
    .map((/** @type {Values} */ one) => one.name);
  changeDialog({
    title: role ? ["Add a member to ", bdi(role)] : ["Assign a role to ", bdi(principal)],
    verb: "Assign",
    content: suggesting(role ? "Principal" : "Role", "name", "", names),
    call: ({ name }) =>
      management("PUT", ["principals", principal ?? name, "principal-roles"], {
        principalRole: { name: role ?? name },
      }),
  });
}

/**
 * @param {string} principal
 * @param {string} role
 */
export function unassignButton(principal, role) {
  const dialog = () =>
    changeDialog({
      title: ["Take the role ", bdi(role), " from ", bdi(principal)],
      verb: "Remove",
      call: () => management("DELETE", ["principals", principal, "principal-roles", role]),
    });
  // The gateway keeps root from being locked out.
  return !(principal === "root" && role === "service_admin") && button("Remove", dialog, "small");
}

/** @param {{job?: string, principal?: string}} [scope] without one, it asks */
export function stopDialog(scope) {
  const administers = user.mayOnService("grant");
  changeDialog({
    title: scope
      ? ["Stop ", scope.job && ["the job ", bdi(scope.job), " of "], bdi(scope.principal)]
      : "Stop a job or a principal",
    verb: "Stop",
    content: fields(
      !scope && [field("Job", "job", { required: !administers }), administers && field("Principal", "principal")],
      reasonField(),
    ),
    call: (values) => own("POST", "stops", { ...scope, ...values }),
    after: keysStillOut,
  });
}

/**
 * Storage keys cannot be called back.
 * @param {Schemas["SuspensionReport"]} report
 */
export function keysStillOut({ keys = [], moreKeys, keysError }) {
  if (!keys.length && !keysError) return null;
  return [
    warning("It is stopped. ", keysError ?? "These storage keys work until their own end."),
    table(
      ["Table", "Until"],
      keys.map((key) => [bdi(key.table), timestamp(key.expiresAt)]),
      "",
    ),
    !!moreKeys && note(`And ${moreKeys} more.`),
  ];
}
