import { api, management } from "../lib/api.js";
import { bdi } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { go, href } from "../lib/router.js";
import { localTime } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog, openDialog } from "../parts/dialog.js";
import { field } from "../parts/fields.js";
import { chainTable } from "../parts/grants.js";
import { principalLink, roleLink } from "../parts/links.js";
import { assignmentDialog, unassignButton } from "../parts/people.js";
import { button, heading, later, lines, note, page, searchable, section, table } from "../parts/widgets.js";

/** @typedef {{name: string, createTimestamp: number}} Named */

export function rolesView() {
  const create = () =>
    openDialog({
      title: "New role",
      verb: "Create",
      content: [field("Name", "name", { required: true }), note("It starts with no members and no grants.")],
      apply: async ({ name }) => {
        await api.send(management("POST", ["principal-roles"], { principalRole: { name } }));
        return void go(href("role", { name }));
      },
    });
  /** @param {Named[]} roles */
  const list = (roles) =>
    table(
      ["Name", "Created"],
      roles.map((role) => [roleLink(role.name), localTime(role.createTimestamp)]),
      "No role has that in its name.",
    );
  return page(
    "Roles",
    heading("Roles", button("New role", create, "primary")),
    later(api.managed("principal-roles"), ({ roles }) => searchable(roles, list)),
  );
}

/** @param {Params} params */
export function roleView({ name }) {
  if (!name) throw new Failure("This URL names no role.");
  const remove = () =>
    changeDialog({
      title: ["Delete the role ", bdi(name)],
      verb: "Delete",
      call: () => management("DELETE", ["principal-roles", name]),
      after: () => void go(href("roles")),
    });
  const members = api.managed("principal-roles", name, "principals");
  /** @param {Named} member */
  const rowOf = (member) => [principalLink(member.name), unassignButton(member.name, name)];
  return page(
    name,
    heading(
      ["The role ", bdi(name)],
      later(
        members.catch(() => null),
        (found) => found && name !== "service_admin" && button("Delete", remove),
      ),
    ),
    later(members, ({ principals }) => [
      section(
        ["Members", button("Add a member", () => assignmentDialog({ role: name }))],
        table(["Principal", ""], principals.map(rowOf), "No members."),
      ),
      section(
        "Gives",
        later(api.get("audit/can", { principal: `role:${name}` }), (/** @type {Holdings} */ held) =>
          chainTable(
            [...held.grants, ...(held.later ?? [])],
            undefined,
            "No grant, on what you may audit. Grant to it on an object's page.",
          ),
        ),
        later(exceptionsOf(name), lines),
      ),
    ]),
  );
}

/** @param {string} role */
async function exceptionsOf(role) {
  /** @type {[Schemas["MaskList"], Schemas["FilterList"], Pick<Schemas["RestrictionList"], "clearances">]} */
  const [{ masks }, { filters }, { clearances }] = await Promise.all([
    api.get("masks"),
    api.get("filters"),
    user.mayOnService("tag") ? api.get("restrictions") : { clearances: [] },
  ]);
  const grantee = role.includes(":") ? `role:${role}` : role;
  return [
    ...clearances.filter(({ to }) => to === grantee).map(({ tag }) => `A clearance for ${tag}`),
    ...masks
      .filter(({ except }) => except.includes(grantee))
      .map(({ tag, on, column }) => `An exception from the mask on ${tag ?? `${column} of ${on}`}`),
    ...filters
      .filter(({ to }) => to.includes(grantee))
      .map(({ on, where }) => (where ? `The rows of ${on} where ${where}` : `All rows of ${on}`)),
  ];
}
