import { h } from "../lib/dom.js";
import { hrefHere } from "../lib/router.js";
import { localTime, span } from "../lib/time.js";

/** @type {Record<string, string>} */
const KINDS = {
  allowed: "allowed",
  denied: "denied",
  failed: "failed",
  unknown: "of unknown outcome",
  outside: "made outside the gateway",
};

/**
 * What came of the requests over time, as stacked bars. A bar is a link to its own stretch of time.
 * @param {Counts} counts
 */
export function chart({ steps, truncated, since, "step-seconds": stepSeconds }) {
  const step = stepSeconds * 1000;
  const most = Math.max(1, ...steps.map(({ allowed, denied }) => allowed + denied));
  const bars = steps.map((one) => {
    const parts = partsOf([one]);
    if (!one.allowed && !one.denied) return h("span", { class: "bar" });
    const label = `${localTime(one.time)}: ${parts.map(({ words }) => words).join(", ")}`;
    const until = new Date(Date.parse(one.time) + step).toISOString();
    return h(
      "a",
      {
        class: "bar",
        href: hrefHere({ since: one.time, until, page: null }),
        title: label,
        "aria-label": label,
        tabindex: -1,
      },
      parts.map(({ kind, count }) => segment(kind, count / most)),
    );
  });
  const links = bars.filter((bar) => bar.matches("a"));
  links.at(-1)?.removeAttribute("tabindex");
  const ticks = new Set(
    [0, 0.25, 0.5, 0.75, 1].map((part) => Date.parse(steps[0].time) + Math.round(part * steps.length) * step),
  );
  return h(
    "figure",
    { class: "chart" },
    h(
      "figcaption",
      {},
      partsOf(steps).map(({ kind, words }) => h("span", {}, h("i", { class: kind }), words)),
      h(
        "span",
        { class: "muted" },
        `A bar is ${span(step).replace(/ 0+[hms]$/, "")}, and the highest has ${most.toLocaleString()}.`,
      ),
      truncated && h("span", { class: "hindrance" }, `Too many to count: the chart begins at ${localTime(since)}.`),
    ),
    h("div", { class: "bars", onkeydown: (event) => moveAlong(links, event) }, bars),
    h(
      "div",
      { class: "axis" },
      [...ticks].map((time) => h("span", {}, localTime(time).slice(5, step < 60_000 ? 19 : 16))),
    ),
  );
}

/**
 * The API counts as allowed all that was not denied, also what then failed.
 * @param {Counts["steps"]} steps
 */
function partsOf(steps) {
  const sums = { allowed: 0, denied: 0, failed: 0, unknown: 0, outside: 0 };
  for (const { allowed, denied, failed, unknown, outside } of steps) {
    sums.allowed += allowed - failed - unknown - outside;
    sums.denied += denied;
    sums.failed += failed;
    sums.unknown += unknown;
    sums.outside += outside;
  }
  return Object.entries(sums)
    .filter(([, count], i) => count || i < 2)
    .map(([kind, count]) => ({ kind, count, words: `${count.toLocaleString()} ${KINDS[kind]}` }));
}

/**
 * @param {string} outcome
 * @param {number} share of the height
 */
function segment(outcome, share) {
  if (!share) return null;
  const element = h("i", { class: outcome });
  element.style.height = `${share * 100}%`;
  return element;
}

/**
 * Tab stops at the last bar alone, and the arrow keys lead to the others.
 * @param {HTMLElement[]} links
 * @param {KeyboardEvent} event
 */
function moveAlong(links, { key, target }) {
  const place = links.indexOf(/** @type {HTMLElement} */ (target));
  links[key === "ArrowLeft" ? place - 1 : key === "ArrowRight" ? place + 1 : place]?.focus();
}
