import { api } from "../lib/api.js";
import { form, h } from "../lib/dom.js";
import { go, href, hrefHere, rewrite } from "../lib/router.js";
import { justAfter, momentOf, now } from "../lib/time.js";
import { chart } from "../parts/chart.js";
import { alertTable, entryTable } from "../parts/entries.js";
import { checkbox, choice, field, momentField, momentIn } from "../parts/fields.js";
import { link } from "../parts/links.js";
import { copyButton, heading, later, muted, note, page, problem, row, section } from "../parts/widgets.js";

const PAGE_SIZE = "100";
const ALERTS_SHOWN = 3;
const OUTCOMES = "allowed committed denied conflict rejected not-forwarded unknown".split(" ");
const KINDS =
  `admin alter audit commit create credentials deny drop files filter grant identity inherit lineage login mask
  outside policy principal promotion read rename request review revoke role stop tag token`.split(/\s+/);
const PERIODS = { "15m": "15 minutes", "1h": "hour", "24h": "24 hours", "7d": "7 days", "30d": "30 days" };

/** @param {Params} given */
export function auditView(given) {
  const { principal, object, kind, outcome, job, tag, at, lookups } = given;
  const asked = momentOf(given.until);
  const end = justAfter(at);
  const until = !asked || Date.parse(end ?? "") < Date.parse(asked) ? end : asked;
  // An age becomes a moment in the URL, so that a copied link shows the same later.
  const beginning = momentOf(given.since ?? "1h", until);
  rewrite(hrefHere({ since: beginning, until: asked }));
  const since = beginning === "all" ? null : beginning;
  const filters = {
    principal,
    object,
    kind,
    outcome,
    job,
    tag,
    quiet: String(!lookups && kind !== "audit"),
    since,
    until,
  };
  const pinned = new URL(hrefHere({ until: until ?? new Date(now() + 1000).toISOString() }), location.href).href;
  return page(
    "Audit",
    heading(
      "Audit",
      form(
        { class: "actions" },
        ({ id }) => go(href("decision", { id })),
        field("Decision id", "id", { required: true, size: 28 }),
        h("button", {}, "Why?"),
      ),
    ),
    filterForm({ ...given, since, until: asked }),
    row(
      muted("The last"),
      Object.entries(PERIODS).map(([age, words]) => h("a", { href: periodHref(age) }, words)),
      h("a", { href: periodHref("all") }, "All time"),
      copyButton("Copy a link to this period", () => pinned),
    ),
    later(api.get("audit/log", { ...filters, page: given.page, limit: PAGE_SIZE }), (/** @type {LogPage} */ found) => [
      later(api.get("audit/counts", filters), chart),
      later(api.get("alerts", { since }), (reply) => recentAlerts(reply, until)),
      section("Timeline", timeline(found)),
    ]),
  );
}

/** @param {string} since */
function periodHref(since) {
  return hrefHere({ since, until: null, page: null });
}

/** @param {Params} params */
function filterForm({ principal, object, kind, outcome, job, tag, since, until, lookups }) {
  return form(
    { class: "filters", "aria-label": "Filters" },
    (values) =>
      go(
        href("audit", {
          ...values,
          since: momentIn(values.since, since) ?? "all",
          until: momentIn(values.until, until),
        }),
      ),
    field("Principal", "principal", { value: principal }),
    field("Object", "object", { value: object, size: 18 }),
    choice("Kind", "kind", [["", "any"], ...KINDS], kind),
    choice("Outcome", "outcome", [["", "any"], ...OUTCOMES], outcome),
    field("Job", "job", { value: job }),
    field("Tag", "tag", { value: tag }),
    h("div", { class: "shift" }, momentField("From", "since", since), momentField("To", "until", until)),
    checkbox("Lists and look-ups too", "lookups", !!lookups),
    h("button", { class: "primary" }, "Filter"),
  );
}

/**
 * @param {{alerts: Alert[]}} reply
 * @param {string | null | undefined} until
 */
function recentAlerts({ alerts }, until) {
  const within = alerts.filter(({ time }) => !(Date.parse(time) >= Date.parse(until ?? "")));
  return (
    within.length > 0 &&
    section(
      "Alerts in this period",
      alertTable(within.slice(-ALERTS_SHOWN)),
      within.length > ALERTS_SHOWN && note(link("alerts", {}, `All ${within.length}`)),
    )
  );
}

/** @param {LogPage} log */
function timeline(log) {
  const flaws = log["skipped-records"] + log["chain-breaks"];
  return [
    flaws > 0 && problem(`The log has ${flaws} flaws. 'floegate audit verify' says where.`),
    entryTable(log.events, "Nothing matches in this period."),
    log.next && note(h("a", { href: hrefHere({ page: log.next }) }, "Older entries")),
  ];
}
