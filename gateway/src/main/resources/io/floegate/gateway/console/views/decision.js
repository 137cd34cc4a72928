import { api } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { timestamp } from "../lib/time.js";
import { outcomeChip } from "../parts/entries.js";
import { chainTable } from "../parts/grants.js";
import { objectLink, principalLink } from "../parts/links.js";
import { factList, heading, later, lines, page, section } from "../parts/widgets.js";

/** @type {Record<string, string>} */
const OUTCOMES = {
  conflict: "The change was not made: another came first.",
  rejected: "The change was not made: it was rejected for what it asked.",
  "not-forwarded": "The change was not made: it never reached the catalog.",
  unknown: "It is not known whether the change was made.",
};

/** @param {Params} params */
export function decisionView({ id }) {
  if (!id || !/^[\w-]+$/.test(id)) throw new Failure("That is not a decision's id.");
  return page("Decision", heading(["Decision ", h("code", {}, id)]), later(api.get(`decisions/${id}`), explanation));
}

/** @param {Decision} decision */
function explanation(decision) {
  const { allowed, reasons, time, principal, actor, job, operation, objects, revision, policy, grants } = decision;
  const { outcome, status } = decision;
  return [
    factList({
      Decision: outcomeChip(allowed ? (reasons.length ? "allowed by shadow mode" : "allowed") : "denied"),
      Outcome: outcome && [outcomeChip(outcome), OUTCOMES[outcome], status && ` The catalog answered ${status}.`],
      Because: lines(reasons.map(({ message }) => message)),
      Obligations: lines(decision.obligations ?? []),
      Time: timestamp(time, true),
      Who: principalLink(principal),
      "Acted for by": actor && principalLink(actor),
      Job: job && bdi(job),
      Operation: operation,
      On: objects.map((place) =>
        h("div", { title: "Shows the access of that moment" }, objectLink(place, { at: time })),
      ),
      Revision: revision,
      Policy: h("code", {}, policy),
    }),
    section(
      allowed ? "Grants that carried it" : "Grants behind the refusal",
      chainTable(grants, time, "No grant was involved."),
    ),
  ];
}
