import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { localTime, timestamp } from "../lib/time.js";
import { previewTable } from "../parts/changes.js";
import { openDialog } from "../parts/dialog.js";
import { objectLink } from "../parts/links.js";
import { user } from "../parts/shell.js";
import { button, chip, factList, field, later, page, section, table } from "../parts/widgets.js";

const ANSWERED_SHOWN = 50;

export function inboxView() {
  return page("Inbox", h("h1", {}, "Inbox"), later(api.get("requests"), lists));
}

/** @param {{requests: AccessRequest[]}} reply */
function lists({ requests }) {
  const waits = (/** @type {AccessRequest} */ { status, source }) =>
    status === "pending" || (status === "approved" && !!source);
  const waiting = requests
    .filter(waits)
    .map((request) => [...cellsOf(request), h("div", { class: "actions" }, actionsOn(request))]);
  const answered = requests
    .filter((request) => !waits(request))
    .slice(-ANSWERED_SHOWN)
    .reverse()
    .map((request) => [...cellsOf(request), answerTo(request)]);
  const headings = ["Asked", "By", "On", "For", "Reason"];
  return [
    section("Waiting", table([...headings, ""], waiting, "Nothing is waiting.")),
    section("Answered", table([...headings, "Answer"], answered, "Nothing has been answered yet.")),
  ];
}

/** @param {AccessRequest} request */
function cellsOf(request) {
  return [
    timestamp(request.madeAt),
    h("bdi", {}, request.requester),
    objectLink(request),
    wishOf(request),
    h("bdi", {}, request.reason),
  ];
}

/** @param {AccessRequest} request */
function wishOf(request) {
  if (request.source) {
    return [
      chip("promotion", "accent"),
      "from ",
      h("bdi", {}, request.source, request.sourceGateway && ` at ${request.sourceGateway}`),
      h("pre", {}, request.changes?.join("\n")),
    ];
  }
  if (request.fileCount !== undefined) return [chip("deletion", "bad"), `of ${request.fileCount} files`];
  return [
    request.privileges.map((word) => chip(word)),
    "to ",
    h("bdi", {}, request.to),
    request.extends ? ` for another ${request.for}` : ` for ${request.for}`,
    request.notBefore && request.status === "pending" && ` from ${localTime(request.notBefore)}`,
  ];
}

/** @param {AccessRequest} request */
function answerTo({ status, answeredBy, note }) {
  return [
    chip(status, status === "rejected" ? "bad" : status === "lapsed" ? "" : "good"),
    answeredBy && h("bdi", { class: "muted" }, `by ${answeredBy}`),
    note && h("div", {}, h("bdi", {}, note)),
  ];
}

/** @param {AccessRequest} request */
function actionsOn(request) {
  /** @type {(verb: string, path: string, more?: () => Child) => HTMLElement} */
  const action = (verb, path, more) =>
    button(
      verb,
      () => answerDialog(request, verb, path, more?.()),
      verb === "Approve" || verb === "Apply" ? "small primary" : "small",
    );
  const id = encodeURIComponent(request.id);
  if (request.status === "approved") return [answerTo(request), action("Apply", `promotions/${id}/application`)];
  if (request.requester === user.name) return action("Withdraw", `requests/${id}/rejection`);
  return [
    action("Reject", `requests/${id}/rejection`),
    action("Approve", `requests/${id}/approval`, () => effectOf(request)),
  ];
}

/**
 * What an approval would do: the files that it deletes, or who gains by it.
 * @param {AccessRequest} request
 */
function effectOf({ id, source, fileCount, privileges, on, kind, to, notBefore }) {
  if (source) return null;
  return fileCount === undefined
    ? later(api.post("grants", { privileges, on, kind, to, notBefore, dryRun: true }), previewTable)
    : later(api.get(`requests/${encodeURIComponent(id)}`), (/** @type {AccessRequest} */ { files }) =>
        h("pre", {}, files?.join("\n")),
      );
}

/**
 * @param {AccessRequest} request
 * @param {string} verb
 * @param {string} path
 * @param {Child} effect
 */
function answerDialog(request, verb, path, effect) {
  openDialog({
    title: [`${verb} the request of `, h("bdi", {}, request.requester)],
    verb,
    content: [
      factList({
        On: [request.kind && `the ${request.kind} `, h("bdi", {}, request.on)],
        For: wishOf(request),
        Reason: request.reason && h("bdi", {}, request.reason),
      }),
      request.status === "pending" && field("Note", "reason"),
      effect,
    ],
    apply: (values) => api.post(path, values),
  });
}
