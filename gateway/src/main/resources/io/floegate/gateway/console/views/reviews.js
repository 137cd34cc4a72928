import { api, own } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { go, href } from "../lib/router.js";
import { localTime, timestamp } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog, openDialog } from "../parts/dialog.js";
import { checkbox, choice, field, fields, reasonField } from "../parts/fields.js";
import { granteeLink, link, objectLink } from "../parts/links.js";
import {
  actions,
  button,
  chip,
  factList,
  heading,
  later,
  muted,
  note,
  page,
  privilegeList,
  section,
  table,
} from "../parts/widgets.js";

/** @type {Record<string, import("../parts/widgets.js").Tone>} */
const TONES = { open: "accent", overdue: "bad", unanswered: "warn", kept: "good", revoked: "bad" };

export function reviewsView() {
  /** @param {Schemas["ReviewSummary"]} review */
  const rowOf = (review) => [
    link("review", { id: review.id }, bdi(review.name)),
    objectLink(review),
    chip(review.status, TONES[review.status]),
    timestamp(review.due),
    `${review.unanswered} of ${review.total}`,
  ];
  return page(
    "Reviews",
    heading("Reviews", user.maySomewhere("guard") && button("Open a review", openingDialog, "primary")),
    later(api.get("reviews"), ({ reviews }) =>
      table(
        ["Name", "Of", "Status", "Due", "Unanswered"],
        reviews.map(rowOf),
        "There is no review in which you have a part.",
      ),
    ),
  );
}

/** @param {Params} params */
export function reviewView({ id }) {
  if (!id || !/^[\w-]+$/.test(id)) throw new Failure("That is not a review's id.");
  return page("Review", later(api.get(`reviews/${id}`), report));
}

/** @param {Schemas["ReviewReport"]} report */
function report({ review, items, partial, answerable, closable }) {
  const mine = new Set(answerable);
  const rows = items.map((item) => [
    item.number,
    item.to.map((grantee) => h("div", {}, granteeLink(grantee))),
    [
      privilegeList(item.privileges),
      item.expiresAt && h("div", { class: "muted" }, `until ${localTime(item.expiresAt)}`),
      item.reason && h("div", {}, bdi(item.reason)),
    ],
    objectLink(item),
    item.lastUsed ? timestamp(item.lastUsed) : muted("not on record"),
    [
      chip(item.result, TONES[item.result]),
      item.answeredBy && muted("by ", bdi(item.answeredBy), item.ownAccess && ", who holds it"),
      item.note && h("div", {}, bdi(item.note)),
    ],
    mine.has(item.number) &&
      actions(
        item.result === "unanswered" && answerButton(review, item, "Keep"),
        (item.result === "unanswered" || item.result === "kept") && answerButton(review, item, "Revoke"),
      ),
  ]);
  return [
    heading(["The review ", bdi(review.name)], closable && button("Close the review", () => closingDialog(review))),
    factList({
      Of: objectLink(review),
      Status: chip(review.status, TONES[review.status]),
      Opened: [timestamp(review.openedAt), " by ", bdi(review.openedBy)],
      Due: timestamp(review.due),
      Closed: review.closedAt && [timestamp(review.closedAt), " by ", bdi(review.closedBy)],
    }),
    section(
      "Items",
      table(["Item", "To", "What", "On", "Last used", "Answer", ""], rows, "It has no items."),
      partial && note("The items that you neither manage nor audit are left out."),
    ),
  ];
}

/**
 * @param {Schemas["ReviewSummary"]} review
 * @param {Schemas["ReviewItem"]} item
 * @param {string} verb
 */
function answerButton({ id }, { number, to, on }, verb) {
  const dialog = () =>
    changeDialog({
      title: [`${verb} the grant to `, bdi(to.join(", ")), " on ", bdi(on)],
      verb,
      content: reasonField("Note"),
      call: (values) =>
        own("POST", `reviews/${id}/answers`, { ...values, items: String(number), answer: verb.toLowerCase() }),
    });
  return button(verb, dialog, "small");
}

function openingDialog() {
  openDialog({
    title: "Open a review",
    verb: "Open",
    content: fields(
      field("Name", "name", { required: true }),
      field("Due", "due", { placeholder: "14d, or a date", required: true }),
      field("Of the grants on and under", "on", { placeholder: "prod.sales", required: true }),
      choice("Which is a", "kind", [["", "whatever has that name"], "namespace", "table", "view"]),
      note("Opening it changes nobody's access."),
    ),
    apply: async (values) => void go(href("review", { id: (await api.post("reviews", values)).id })),
  });
}

/** @param {Schemas["ReviewSummary"]} review */
function closingDialog({ id, name, unanswered }) {
  changeDialog({
    title: ["Close the review ", bdi(name)],
    verb: "Close it",
    content: unanswered > 0 && checkbox(`Revoke the ${unanswered} unanswered items`, "revoke"),
    call: ({ revoke }) => own("POST", `reviews/${id}/closing`, { revokeUnanswered: !!revoke }),
  });
}
