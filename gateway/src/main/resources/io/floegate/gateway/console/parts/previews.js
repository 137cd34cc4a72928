// What a change would do, in the same words for every kind of change.

import { bdi, h } from "../lib/dom.js";
import { localTime } from "../lib/time.js";
import { chip, muted, note, privilegeList, row, table, warning } from "./widgets.js";

const ROWS_AT_ONCE = 10;
const TOO_FAR = "The change reaches too far to preview in full: there may be more than this.";

/**
 * @param {Partial<Effect> & {overridden?: string[]}} effect
 * @param {string} whenNone
 */
export function effectOf(effect, whenNone = "Nobody gains or loses.") {
  const { changes = [], readers = [], tags = [], tokens = [], warnings = [], truncated, partial } = effect;
  const tagRows = tags.map(({ on, gained, lost }) => [bdi(on), gainsAndLosses(gained, lost)]);
  return [
    [...warnings, ...(effect.overridden ?? [])].map((text) => warning(text)),
    partial && warning("It also reaches objects that you may not audit. Who gains or loses there is not shown."),
    truncated && warning(TOO_FAR),
    table(["Table", "Tags"], tagRows, "", ROWS_AT_ONCE),
    table(["Who", "On", "Change"], changes.map(accessRow), "", ROWS_AT_ONCE),
    table(["Who", "On", "Reads now", "Would read"], readers.map(readerRow), "", ROWS_AT_ONCE),
    table(["Job", "Principal", "Its token"], tokens.map(tokenRow), "", ROWS_AT_ONCE),
    !changes.length && !readers.length && !tokens.length && !truncated && !partial && note(whenNone),
  ];
}

/**
 * The values that make a previewed length an end, so that the change is the same whenever and however often it is sent.
 * @param {{expiresAt?: string | null}} preview
 * @returns {Values}
 */
export function endOf({ expiresAt }) {
  return expiresAt ? { expiresAt } : {};
}

/**
 * A body with an end, or else with a length.
 * @param {Values} values
 */
export function withOneTerm({ for: length, ...rest }) {
  return rest.expiresAt ? rest : { ...rest, for: length };
}

/** @param {Schemas["AccessChange"]} change */
function accessRow({ principal, on, gained, lost, from }) {
  return [
    bdi(principal),
    bdi(on || "the service"),
    [gainsAndLosses(gained, lost), from && muted(`from ${localTime(from)}`)],
  ];
}

/** @param {Schemas["ReaderChange"]} change */
function readerRow({ principal, job, on, before, after, losesCommits, from }) {
  return [
    [bdi(principal), job && h("div", { class: "muted" }, "job ", bdi(job))],
    bdi(on),
    bdi(before),
    [
      bdi(after),
      from && muted(` from ${localTime(from)}`),
      losesCommits && h("div", {}, chip("can no longer commit", "bad")),
    ],
  ];
}

/** @param {Schemas["JobTokenView"]} token as it is now */
function tokenRow({ job, principal, status }) {
  return [bdi(job), bdi(principal), status === "live" ? chip("stops working", "bad") : chip("works again", "good")];
}

/**
 * @param {string[]} gained
 * @param {string[]} lost
 */
function gainsAndLosses(gained, lost) {
  return [
    gained.length > 0 && row(chip("gains", "good"), privilegeList(gained)),
    lost.length > 0 && row(chip("loses", "bad"), privilegeList(lost)),
  ];
}
