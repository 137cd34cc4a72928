import { api, management } from "../lib/api.js";
import { bdi } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { go, href } from "../lib/router.js";
import { localTime } from "../lib/time.js";
import { changeDialog, openDialog } from "../parts/dialog.js";
import { field } from "../parts/fields.js";
import { chainTable } from "../parts/grants.js";
import { principalLink, roleLink } from "../parts/links.js";
import { assignmentDialog, unassignButton } from "../parts/people.js";
import { button, heading, later, note, page, searchable, section, table } from "../parts/widgets.js";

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
  /** @param {Named} member */
  const rowOf = (member) => [principalLink(member.name), unassignButton(member.name, name)];
  return page(
    name,
    heading(["The role ", bdi(name)], button("Delete", remove)),
    later(api.managed("principal-roles", name, "principals"), ({ principals }) => [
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
            "Nothing, on what you may audit. Grant to it on an object's page.",
          ),
        ),
      ),
    ]),
  );
}
