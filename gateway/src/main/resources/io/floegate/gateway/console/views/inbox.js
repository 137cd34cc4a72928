import { api, own } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { onLeave, redraw } from "../lib/router.js";
import { localTime, repeat, termOf, timestamp } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog, openDialog } from "../parts/dialog.js";
import { choice, field, fields, reasonField } from "../parts/fields.js";
import { requestDialog } from "../parts/grant-dialogs.js";
import { objectLink } from "../parts/links.js";
import { loadRequests, stateOf } from "../parts/requests.js";
import {
  actions,
  button,
  chip,
  factList,
  heading,
  later,
  muted,
  page,
  problem,
  section,
  table,
} from "../parts/widgets.js";

const POLL_SECONDS = 10;

export function inboxView() {
  const shown = loadRequests();
  onLeave(
    repeat(POLL_SECONDS, async () => {
      if (JSON.stringify(await loadRequests()) !== JSON.stringify(await shown.catch(() => null))) redraw();
    }),
  );
  return page(
    "Inbox",
    heading(
      "Inbox",
      button("Request access", () => requestDialog()),
    ),
    later(shown, lists),
  );
}

/** @param {AccessRequest[]} requests */
function lists(requests) {
  const waits = (/** @type {AccessRequest} */ { status, source }) =>
    status === "pending" || (status === "approved" && !!source);
  const answeredAt = (/** @type {AccessRequest} */ request) => Date.parse(request.answeredAt ?? request.madeAt);
  const waiting = requests.filter(waits).map((request) => [...cellsOf(request), actions(actionsOn(request))]);
  const answered = requests
    .filter((request) => !waits(request))
    .sort((a, b) => answeredAt(b) - answeredAt(a))
    .map((request) => [...cellsOf(request), answerTo(request), extensionOf(request)]);
  const headings = ["Asked", "By", "On", "For", "Reason"];
  return [
    section("Waiting", table([...headings, ""], waiting, "Nothing is waiting.")),
    section("Answered", table([...headings, "Answer", ""], answered, "Nothing has been answered yet.")),
  ];
}

/** @param {AccessRequest} request */
function cellsOf(request) {
  return [timestamp(request.madeAt), bdi(request.requester), objectLink(request), wishOf(request), bdi(request.reason)];
}

/** @param {AccessRequest} request */
function wishOf(request) {
  if (request.source) {
    return [
      chip("promotion", "accent"),
      "from ",
      bdi(request.source, request.sourceGateway && ` at ${request.sourceGateway}`),
      h("pre", {}, request.changes?.join("\n")),
    ];
  }
  if (request.fileCount !== undefined) return [chip("deletion", "bad"), `of ${request.fileCount} files`];
  return [
    request.privileges.map((word) => chip(word)),
    "to ",
    bdi(request.to),
    request.extends ? ` for another ${request.for}` : ` for ${request.for}`,
    request.notBefore && request.status === "pending" && ` from ${localTime(request.notBefore)}`,
  ];
}

/** @param {AccessRequest} request */
function answerTo(request) {
  const { standing = "", answeredBy, note } = request;
  return [
    chip(...stateOf(request)),
    answeredBy && muted("by ", bdi(answeredBy)),
    ["in-force", "not-yet", "overridden"].includes(standing) && h("div", {}, termOf(request)),
    standing === "overridden" && h("div", { class: "hindrance" }, "A deny or a restriction overrides the grant."),
    note && h("div", {}, bdi(note)),
  ];
}

/** @param {AccessRequest} request */
function extensionOf({ id, on, requester, standing }) {
  const extend = () =>
    openDialog({
      title: ["Ask for more time on ", bdi(on)],
      verb: "Request",
      content: fields(
        field("For another", "for", { placeholder: "30m, 8h, 7d", required: true }),
        field("Reason", "reason", { required: true }),
      ),
      apply: (values) => api.post("requests", { ...values, extends: id }).then(() => null),
    });
  return (
    requester === user.name() &&
    (standing === "in-force" || standing === "expired") &&
    button("Extend", extend, "small")
  );
}

/** @param {AccessRequest} request */
function actionsOn(request) {
  const id = encodeURIComponent(request.id);
  /** @type {(verb: string, path: string) => HTMLElement} */
  const plain = (verb, path) => button(verb, () => plainDialog(request, verb, path), "small");
  if (request.status === "approved") return [answerTo(request), plain("Apply", `promotions/${id}/application`)];
  if (request.requester === user.name()) return plain("Withdraw", `requests/${id}/rejection`);
  return [
    (request.standing === "answerable" || request.standing === "rejectable") &&
      plain("Reject", `requests/${id}/rejection`),
    request.standing === "answerable" &&
      button("Approve", () => approvalDialog(request, `requests/${id}/approval`), "small primary"),
    request.standing === "rejectable" && muted("Approving it takes CATALOG_MANAGE_ACCESS."),
  ];
}

/**
 * @param {AccessRequest} request
 * @param {string} path
 */
async function approvalDialog(request, path) {
  const { id, on, source, fileCount } = request;
  if (source) return plainDialog(request, "Approve", path);
  if (fileCount !== undefined) {
    const files = api.get(`requests/${encodeURIComponent(id)}`);
    return plainDialog(
      request,
      "Approve",
      path,
      later(files, (found) => h("pre", {}, found.files?.join("\n"))),
    );
  }
  /** @type {Summary | null} the preview tells of a failure */
  const object = request.kind ? null : await api.get("object", { on }).catch(() => null);
  const kinds = object?.found && object.otherKinds.length > 0 && [object.kind, ...object.otherKinds];
  changeDialog({
    ...about(request, "Approve", kinds && choice("That name has two meanings. Grant it on the", "kind", kinds)),
    call: (values) => own("POST", path, values),
  });
}

/**
 * @param {AccessRequest} request
 * @param {string} verb
 * @param {string} path
 * @param {Child} [more]
 */
function plainDialog(request, verb, path, more) {
  openDialog({
    ...about(request, verb, more),
    apply: async (values) => {
      const { deleted, failed } = await api.post(path, values);
      return failed > 0 && problem(`${deleted} files were deleted, and ${failed} could not be.`);
    },
  });
}

/**
 * @param {AccessRequest} request
 * @param {string} verb
 * @param {Child} more
 */
function about(request, verb, more) {
  return {
    title: [`${verb} the request of `, bdi(request.requester)],
    verb,
    content: [
      factList({
        On: [request.kind && `the ${request.kind} `, bdi(request.on)],
        For: wishOf(request),
        Reason: request.reason && bdi(request.reason),
      }),
      more,
      request.status === "pending" && reasonField("Note"),
    ],
  };
}
