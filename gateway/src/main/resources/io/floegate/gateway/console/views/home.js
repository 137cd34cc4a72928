import { api } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { termOf } from "../lib/time.js";
import { requestDialog } from "../parts/grant-dialogs.js";
import { heldOf } from "../parts/grants.js";
import { SHORTCUTS } from "../parts/keys.js";
import { objectLink } from "../parts/links.js";
import {
  button,
  chip,
  heading,
  later,
  muted,
  page,
  privilegeList,
  row,
  section,
  table,
  warning,
} from "../parts/widgets.js";

export function homeView() {
  const keys = SHORTCUTS.map(([key, meaning]) => [h("kbd", {}, key), meaning]);
  return page(
    "Your rights",
    heading(
      "Your rights",
      button("Request access", () => requestDialog(), "primary"),
    ),
    section("Grants", later(api.get("rights"), grantTable)),
    section("Keys", table(["Key", "Goes to"], keys, "")),
  );
}

/** @param {Rights} rights */
function grantTable({ grants, truncated, now }) {
  const rows = grants.map((grant) => {
    const usable = !grant.refused.length && !(Date.parse(grant.notBefore ?? "") > Date.parse(now));
    return [
      objectLink(grant),
      [
        row(
          grant.effect === "deny"
            ? [chip("deny", "bad"), privilegeList(grant.privileges)]
            : heldOf(grant, usable ? "good" : ""),
          grant.refs && muted(`refs ${grant.refs.join(", ")}`),
        ),
        grant.refused.length > 0 && row(chip("still refused", "bad"), privilegeList(grant.refused)),
      ],
      bdi(grant.through.join(" › ") || "directly"),
      termOf(grant),
    ];
  });
  return [
    table(
      ["On", "What", "Through", "When"],
      rows,
      "You have no rights yet. You can request access to an object by its name.",
    ),
    truncated && warning("There are more than these."),
  ];
}
