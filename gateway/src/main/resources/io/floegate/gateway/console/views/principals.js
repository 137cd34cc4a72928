import { api, management, own } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { go, href } from "../lib/router.js";
import { localTime } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog, openDialog } from "../parts/dialog.js";
import { field, fields, reasonField } from "../parts/fields.js";
import { caveats, chainTable } from "../parts/grants.js";
import { link, principalLink, roleLink } from "../parts/links.js";
import { assignmentDialog, keysStillOut, stopDialog, unassignButton } from "../parts/people.js";
import {
  button,
  chip,
  factList,
  heading,
  later,
  lines,
  note,
  page,
  row,
  searchable,
  section,
  snippet,
  table,
  warning,
} from "../parts/widgets.js";

/** @typedef {{name: string, clientId: string, createTimestamp: number, properties: Values}} Principal */

export function principalsView() {
  const loaded = Promise.all([api.managed("principals"), api.get("tokens")]);
  return page(
    "Principals",
    heading("Principals", button("New principal", creationDialog, "primary")),
    later(loaded, (/** @type {[{principals: Principal[]}, Schemas["TokenList"]]} */ [{ principals }, { stops }]) => {
      const stopped = new Set(stops.filter(({ job }) => !job).map(({ principal }) => principal));
      return searchable(principals, (found) => {
        const rows = found.map(({ name, clientId, createTimestamp, properties }) => [
          [principalLink(name), " ", stopped.has(name) && chip("stopped or disabled", "bad")],
          h("code", {}, bdi(clientId)),
          bdi(properties.environment),
          localTime(createTimestamp),
        ]);
        return table(["Name", "Client id", "Environment", "Created"], rows, "No principal has that in its name.");
      });
    }),
  );
}

/** @param {Params} params */
export function principalView({ name, at }) {
  if (!name) throw new Failure("This URL names no principal.");
  const isGroup = name.startsWith("group:");
  return page(
    name,
    heading(bdi(name), !isGroup && link("audit", { principal: name, since: "all" }, "Audit")),
    later(api.get("audit/can", { principal: name, at }), (/** @type {Holdings} */ held) => [
      !at && !isGroup && user.mayOnService("grant") && later(api.get("holdings", { principal: name }), account),
      section(
        "Holds",
        chainTable(held.grants, at ? held.at : undefined, "Nothing, on what you may audit."),
        held.truncated && warning("There are more than these."),
      ),
      held.later && section("Begins later", chainTable(held.later, at ? held.at : undefined, "")),
      caveats(held),
    ]),
  );
}

/** @param {Account} holdings */
function account({ principal, status, identities, groups, roles, secrets, exceptions, tokens }) {
  const isRoot = principal === "root";
  /** @type {(verb: string, path: string) => HTMLElement} */
  const undo = (verb, path) =>
    button(verb, () =>
      changeDialog({ title: [`${verb} `, bdi(principal)], verb, call: () => own("POST", path, { principal }) }),
    );
  const buttons = [
    (!isRoot || user.name() === principal) && button("Reset the secret", () => resetDialog(principal)),
    !isRoot && [
      status === "enabled" && button("Stop", () => stopDialog({ principal })),
      status === "stopped" && undo("Resume", "resumptions"),
      status === "disabled" ? undo("Enable", "enablings") : button("Disable", () => disablingDialog(principal)),
      button("Delete", () => deletionDialog(principal)),
    ],
  ];
  const roleRows = roles.map((role) => [roleLink(role), unassignButton(principal, role)]);
  return [
    section(
      ["Account", buttons],
      factList({
        Status: chip(status, status === "enabled" ? "good" : "bad"),
        "Linked users": lines(identities.map(({ subject, issuer }) => `${subject} at ${issuer}`)),
        Groups: groups.map((group) => row(principalLink(`group:${group}`))),
        Secrets: lines(
          secrets.map(
            ({ kind, expiresAt }) => `${kind}, ${expiresAt ? `until ${localTime(expiresAt)}` : "with no end"}`,
          ),
        ),
        Exceptions: lines(exceptions),
        "Job tokens": tokens.length > 0 && link("jobs", {}, tokens.length),
      }),
    ),
    section(
      ["Roles", button("Assign a role", () => assignmentDialog({ principal }))],
      table(["Role", ""], roleRows, "No roles."),
    ),
  ];
}

function creationDialog() {
  openDialog({
    title: "New principal",
    verb: "Create",
    content: fields(
      field("Name", "name", { required: true }),
      field("Environment", "environment", { placeholder: "prod; empty for none" }),
      note("It starts with no rights."),
    ),
    apply: ({ name, ...properties }) =>
      api.send(management("POST", ["principals"], { principal: { name, properties } })).then(credentialsOf),
  });
}

/** @param {string} principal */
function resetDialog(principal) {
  openDialog({
    title: ["Reset the secret of ", bdi(principal)],
    verb: "Reset",
    repeatable: true,
    endsSession: principal === user.name(),
    content: note("Every earlier secret ends, and every token that was got with one. Its rights stay as they are."),
    apply: () => api.send(management("POST", ["principals", principal, "reset"], {})).then(credentialsOf),
  });
}

/** @param {{credentials: {clientId: string, clientSecret: string}}} reply */
function credentialsOf({ credentials }) {
  return [
    warning("The secret is shown only this once."),
    factList({ "Client id": snippet(credentials.clientId), "Client secret": snippet(credentials.clientSecret) }),
  ];
}

/** @param {string} principal */
function disablingDialog(principal) {
  changeDialog({
    title: ["Disable ", bdi(principal)],
    verb: "Disable",
    content: [note("Its logins, tokens and keys are refused, and those of its linked users."), reasonField()],
    call: (values) => own("POST", "disablings", { ...values, principal }),
    after: keysStillOut,
  });
}

/** @param {string} principal */
function deletionDialog(principal) {
  changeDialog({
    title: ["Delete ", bdi(principal)],
    verb: "Delete",
    content: note(
      "This cannot be undone. A linked user can sign in again as a new principal: to prevent that, disable it.",
    ),
    call: () => management("DELETE", ["principals", principal]),
    after: () => void go(href("principals")),
  });
}
