// Entries of the audit log, and alerts.

import { bdi, h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { timestamp } from "../lib/time.js";
import { decisionLink, objectLink, principalLink } from "./links.js";
import { chip, factList, muted, table } from "./widgets.js";

const IN_COLUMNS = ["id", "time", "kind", "principal", "object", "object-kind", "outcome", "summary", "grants"];

/**
 * @param {Entry[]} entries oldest first, as the API gives them
 * @param {string} whenEmpty
 */
export function entryTable(entries, whenEmpty) {
  const rows = entries.toReversed().map((entry) => [
    entry.object
      ? h(
          "a",
          {
            class: "quiet",
            href: href("object", { on: entry.object, kind: entry["object-kind"], at: entry.time }),
            title: "Show the access of that moment",
          },
          timestamp(entry.time),
        )
      : timestamp(entry.time),
    entry.kind,
    entry.kind === "outside"
      ? chip("made outside the gateway", "warn")
      : outcomeChip(entry["would-be-denied"] ? `${entry.outcome} by shadow mode` : entry.outcome),
    [
      entry.principal
        ? principalLink(entry.principal)
        : muted(entry.kind === "login" || entry.kind === "outside" ? "unknown" : "gateway"),
      entry.actor && h("div", { class: "muted" }, "by ", bdi(entry.actor)),
      entry.job && h("div", { class: "muted" }, "job ", bdi(entry.job)),
    ],
    entry.object && objectLink({ on: entry.object, kind: entry["object-kind"] }),
    h("details", {}, h("summary", { class: "line" }, bdi(entry.summary || "more")), particulars(entry)),
    decisionLink(entry.decision),
  ]);
  return table(["Time", "Kind", "Outcome", "Who", "Object", "What", ""], rows, whenEmpty);
}

/** @param {Alert[]} alerts oldest first */
export function alertTable(alerts) {
  const rows = alerts
    .toReversed()
    .map((alert) => [
      timestamp(alert.time),
      chip(alert.kind, "warn"),
      alert.principal && principalLink(alert.principal),
      bdi(alert.message),
      [h("a", { href: `./audit?${alert.events}` }, "Events"), " ", decisionLink(alert.decision)],
    ]);
  return table(["Time", "Kind", "Who", "What", ""], rows, "No alerts.");
}

/** @param {string} outcome */
export function outcomeChip(outcome) {
  return chip(
    outcome,
    /^(denied|conflict|rejected|not-forwarded)/.test(outcome)
      ? "bad"
      : outcome === "allowed" || outcome === "committed"
        ? "good"
        : "warn",
  );
}

/** @param {Entry} entry */
function particulars(entry) {
  const fields = Object.entries(entry).filter(([name, value]) => !IN_COLUMNS.includes(name) && String(value ?? ""));
  return factList(Object.fromEntries(fields.map(([name, value]) => [name, bdi([value].flat().join(", "))])));
}
