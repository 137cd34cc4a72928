// What has become of a request, for the inbox and for the news of it elsewhere.

import { api } from "../lib/api.js";
import { bdi } from "../lib/dom.js";
import { user } from "../lib/user.js";

/** @type {Record<string, [words: string, tone: import("./widgets.js").Tone]>} */
const STATES = {
  "in-force": ["approved", "good"],
  "not-yet": ["approved, not begun", "accent"],
  overridden: ["approved, but still refused", "bad"],
  expired: ["approved, since expired", ""],
  revoked: ["approved, since revoked", ""],
  approved: ["approved", "good"],
  applied: ["applied", "good"],
  rejected: ["rejected", "bad"],
  withdrawn: ["withdrawn", ""],
  lapsed: ["lapsed without an answer", ""],
};

/** @returns {Promise<AccessRequest[]>} oldest first */
export async function loadRequests() {
  return (await api.get("requests", { standing: "true" })).requests;
}

/** @param {AccessRequest} request one that is no longer pending */
export function stateOf({ status, standing, answeredBy, requester }) {
  return STATES[status === "rejected" && answeredBy === requester ? "withdrawn" : (standing ?? status)] ?? [status, ""];
}

/**
 * How many requests wait for the user's answer, and the answers to their own that came since they last saw the inbox.
 * @param {boolean} seen whether they see it now
 */
export async function loadNews(seen) {
  const key = `floegate.answers-seen ${user.name()}`;
  const requests = await loadRequests();
  const answered = requests
    .filter(({ requester, answeredBy }) => requester === user.name() && answeredBy && answeredBy !== requester)
    .map((request) => ({ request, at: Date.parse(request.answeredAt ?? "") }))
    .filter(({ at }) => at > Number(localStorage.getItem(key)))
    .sort((a, b) => a.at - b.at);
  if (seen && answered.length) localStorage.setItem(key, String(answered.at(-1)?.at));
  return {
    waiting: requests.filter(({ standing }) => standing === "answerable").length,
    answers: seen
      ? []
      : answered.map(({ request }) => ["Your request for ", bdi(request.on), ` was ${stateOf(request)[0]}.`]),
  };
}
