import { api, own } from "../lib/api.js";
import { bdi, form, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { formatName, splitName } from "../lib/names.js";
import { go, hrefHere } from "../lib/router.js";
import { justAfter } from "../lib/time.js";
import { accessSections } from "../parts/access.js";
import { columnSection } from "../parts/columns.js";
import { changeDialog } from "../parts/dialog.js";
import { entryTable } from "../parts/entries.js";
import { field, GRANTEE } from "../parts/fields.js";
import { requestDialog } from "../parts/grant-dialogs.js";
import { heldOf } from "../parts/grants.js";
import { granteeLink, link, objectLink } from "../parts/links.js";
import { filterSection, maskSection } from "../parts/rules.js";
import { tagChip, tagSection } from "../parts/tags.js";
import {
  button,
  chip,
  factList,
  heading,
  later,
  lines,
  note,
  page,
  problem,
  row,
  section,
  warning,
} from "../parts/widgets.js";

const COMMITS_SHOWN = "10";

/** @param {Params} params */
export function objectView({ on, kind, at, as }) {
  if (!on) throw new Failure("This URL names no object.");
  /** @param {Summary} object */
  const draw = (object) => (at ? past(object, kind, at) : object.found ? present(object, as) : missing(object, kind));
  return page(
    on,
    later(
      api.get("object", { on, kind }).then(draw, (error) => [heading(bdi(on)), problem(error)]),
      (content) => content,
    ),
  );
}

/**
 * What is hidden looks the same.
 * @param {Summary} object
 * @param {string | null | undefined} kind
 */
function missing({ on, may, problem: trouble, otherKinds }, kind) {
  return [
    heading(
      bdi(on),
      button("Request access", () => requestDialog({ on, kind }), "primary"),
    ),
    trouble && warning(`${trouble}.`),
    h(
      "p",
      {},
      `There is no ${kind ?? "object"} of this name that you can see. It may not exist, or it may be hidden from you.`,
    ),
    namesakes(on, otherKinds),
    may.includes("audit") &&
      note(link("audit", { object: on, since: "all" }, "What the audit log has under this name")),
  ];
}

/**
 * @param {Summary} object
 * @param {string | null | undefined} as
 */
function present(object, as) {
  const { on, kind, may, problem: trouble } = object;
  const audits = may.includes("audit");
  /** @type {Promise<Summary>} */
  const reader = as && audits ? api.get("object", { on, kind, as }) : Promise.resolve(object);
  /** @type {Promise<Tag[]> | null} */
  const tags = trouble ? null : api.get("tags", { on, kind }).then((reply) => reply.tags);
  /** @type {Promise<Schemas["MaskView"][]> | null} */
  const masks = kind === "table" && audits ? api.get("masks", { on }).then((reply) => reply.masks) : null;
  /** @type {Promise<Access> | null} */
  const access = audits ? api.get("audit/access", { on, kind }) : null;
  const who = as && audits ? as : null;
  return [
    heading(
      titleOf(on, kind),
      hasColumns(kind) && link("lineage", { on, kind }, "Lineage"),
      audits && link("audit", { object: on, since: "all" }, "Audit"),
      button("Request access", () => requestDialog({ on, kind })),
    ),
    trouble && warning(`${trouble}. This page has what was last seen, without owner and tags.`),
    namesakes(on, object.otherKinds),
    kind !== "catalog" && !trouble && later(api.get("owner", { on, kind }), (owned) => ownerLine(owned, may)),
    section([who ? `What ${who} gets` : "What you get", audits && viewAsForm(who)], later(reader, rightsOf)),
    access
      ? later(access, (found) => accessSections(found, object))
      : note("Seeing who has access, and the commits, takes AUDIT_READ here."),
    hasColumns(kind) && columnSection(object, { reader, who, tags, masks }),
    tags && tagSection(object, tags),
    masks && [maskSection(masks, may.includes("guard") && object), filterSection(object)],
    access &&
      later(
        access.catch(() => null),
        (found) => found && commitSection(found, null),
      ),
  ];
}

/**
 * @param {Summary} object as it is now, when it may be gone
 * @param {string | null | undefined} kind
 * @param {string} at
 */
function past(object, kind, at) {
  const { on, found, may } = object;
  if (!may.includes("audit")) return [heading(bdi(on)), note("Seeing past access takes AUDIT_READ here.")];
  return later(
    api.get("audit/access", { on, kind: found ? object.kind : kind, at }),
    (/** @type {Access} */ access) => {
      const unknown = hasColumns(access.kind) ? !access.objectId : access.unseen;
      return [
        heading(titleOf(on, access.kind), link("audit", { object: on, since: "all" }, "Audit")),
        unknown &&
          warning(
            h("strong", {}, `No ${access.kind} of this name was known at that moment. `),
            "It did not exist, or had not been seen. Only the grants above it are shown.",
          ),
        access.on !== on && note("Its name then was ", bdi(access.on), "."),
        accessSections(access, null),
        section("Tags", access.tags.length ? h("p", {}, access.tags.map(tagChip)) : note("No tags.")),
        commitSection(access, at),
      ];
    },
  );
}

/** @param {string} kind */
function hasColumns(kind) {
  return kind === "table" || kind === "view";
}

/**
 * @param {string} name
 * @param {string} kind
 */
function titleOf(name, kind) {
  const parts = splitName(name);
  const above = parts
    .slice(0, -1)
    .map((part, i) => [
      link("object", { on: formatName(parts.slice(0, i + 1)), kind: i ? "namespace" : "catalog" }, bdi(part)),
      h("span", { class: "muted" }, " / "),
    ]);
  return [above, bdi(parts.at(-1)), " ", chip(kind)];
}

/**
 * @param {string} on
 * @param {string[]} kinds
 */
function namesakes(on, kinds) {
  return kinds.map((kind) => note(link("object", { on, kind }, `There is a ${kind} of this name`), "."));
}

/**
 * @param {Schemas["Ownership"]} ownership
 * @param {string[]} may
 */
function ownerLine({ on, kind, owner, above }, may) {
  const handOver = () =>
    changeDialog({
      title: [`Hand over the ${kind} `, bdi(on)],
      verb: "Hand over",
      content: field("To", "owner", { placeholder: `${GRANTEE}; empty for nobody` }),
      call: (values) => own("PUT", "owner", { ...values, on, kind }),
    });
  return h(
    "div",
    { class: "shift owner" },
    owner.length ? ["Owned by ", owner.map(granteeLink)] : "It has no owner of its own.",
    above &&
      h(
        "span",
        { class: "muted" },
        objectLink({ on: above.on, kind: "namespace" }),
        " is owned by ",
        above.owner.map(granteeLink),
      ),
    may.includes("grant") && button("Change the owner", handOver, "small"),
  );
}

/** @param {string | null} as */
function viewAsForm(as) {
  return form(
    { class: "actions" },
    (values) => go(hrefHere({ as: values.as })),
    field("View as", "as", { value: as, placeholder: "a principal, group:NAME or role:NAME", size: 30 }),
    h("button", {}, "View"),
  );
}

/** @param {Summary} object */
function rightsOf({ rights }) {
  return (
    rights &&
    factList({
      Can: row(heldOf(rights)),
      "A load is refused": lines(rights.refusals),
      "Masked or filtered": lines(rights.obligations ?? []),
    })
  );
}

/**
 * An object's own commits, and not those of an earlier one of its name.
 * @param {Access} access
 * @param {string | null} at
 */
function commitSection({ on: object, kind, objectId, createdAt: since }, at) {
  if (hasColumns(kind) && !objectId) return null;
  const log = api.get("audit/log", {
    object,
    objectId,
    kind: "commit",
    since,
    until: justAfter(at),
    limit: COMMITS_SHOWN,
  });
  return section(
    "Commits",
    later(log, (/** @type {LogPage} */ { events, next }) => [
      entryTable(events, "No commit is on record."),
      next && note(link("audit", { object, kind: "commit", since: "all" }, "All commits under this name")),
    ]),
  );
}
