import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { formatName, splitName } from "../lib/names.js";
import { href } from "../lib/router.js";
import { justAfter } from "../lib/time.js";
import { accessSections } from "../parts/access.js";
import { grantDialog, requestDialog, revokeDialog } from "../parts/changes.js";
import { entryTable } from "../parts/entries.js";
import { button, chip, later, note, page, section, table, tagChip } from "../parts/widgets.js";

const COMMITS_SHOWN = "10";

/** @param {Params} params */
export function objectView({ on, kind, at }) {
  if (!on) throw new Failure("This URL names no object.");
  const kindShown = h("span", {}, kind && chip(kind));
  const actions = h("div", { class: "actions" });
  const request = button("Request access", () => requestDialog({ on, kind }));
  /** @type {Promise<Access | null>} null for a user who may not audit the object */
  const access = api.get("audit/access", { on, kind, at }).catch((error) => {
    if (error instanceof Failure && error.status === 403) return null;
    throw error;
  });

  /** @param {Access | null} found */
  function draw(found) {
    // A table and a namespace may share a name, and the whole page must be about one of them.
    const meant = found?.kind ?? kind;
    fill(kindShown, meant && chip(meant));
    fill(
      actions,
      (meant === "table" || meant === "view") && h("a", { href: href("lineage", { on, kind: meant }) }, "Lineage"),
      found && h("a", { href: href("audit", { object: on, since: "all" }) }, "Audit"),
      !at && request,
      !at &&
        found && [
          button("Revoke", () => revokeDialog(found)),
          button("Deny", () => grantDialog(found, "deny")),
          button("Grant", () => grantDialog(found, "allow"), "primary"),
        ],
    );
    return [
      at && found && found.on !== on && note("Its name then was ", h("bdi", {}, found.on), "."),
      found ? accessSections(found, !at) : note("Seeing who has access, and the commits, takes AUDIT_READ here."),
      (found || !at) &&
        section("Tags", found && at ? tagsThen(found.tags) : later(api.get("tags", { on, kind: meant }), tagsNow)),
      found &&
        section(
          "Commits",
          later(
            api.get("audit/log", { object: on, kind: "commit", until: justAfter(at), limit: COMMITS_SHOWN }),
            (log) => commits(log, on),
          ),
        ),
    ];
  }

  return page(on, h("div", { class: "title" }, h("h1", {}, breadcrumbs(on)), kindShown, actions), later(access, draw));
}

/** @param {string} name */
function breadcrumbs(name) {
  const parts = splitName(name);
  return parts.map((part, i) =>
    i === parts.length - 1
      ? h("bdi", {}, part)
      : [
          h(
            "a",
            { href: href("object", { on: formatName(parts.slice(0, i + 1)), kind: i ? "namespace" : "catalog" }) },
            h("bdi", {}, part),
          ),
          h("span", { class: "muted" }, " / "),
        ],
  );
}

/** @param {Tag[]} tags */
function tagsThen(tags) {
  return tags.length ? h("p", {}, tags.map(tagChip)) : note("No tags.");
}

/** @param {{tags: Tag[]}} reply */
function tagsNow({ tags }) {
  const rows = tags.map((tag) => [tagChip(tag), tag.direct ? "set here" : h("bdi", {}, tag.via?.join(" › "))]);
  return table(["Tag", "Came by way of"], rows, "No tags.");
}

/**
 * @param {LogPage} log
 * @param {string | null | undefined} object
 */
function commits({ events, next }, object) {
  return [
    entryTable(events, "No commit is on record."),
    next && note(h("a", { href: href("audit", { object, kind: "commit", since: "all" }) }, "All commits")),
  ];
}
