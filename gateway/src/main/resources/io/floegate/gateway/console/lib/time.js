// Times are shown in the browser's zone, and kept in URLs in UTC. They count from the gateway's clock, since the browser's may be wrong.

import { h } from "./dom.js";

/** @type {Record<string, number>} */
const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

let clockError = 0;

/** @param {string} gatewaysTime */
export function setClock(gatewaysTime) {
  clockError = Date.parse(gatewaysTime) - Date.now();
}

export const now = () => Date.now() + clockError;

/**
 * As 2030-01-31 09:00:00, or exactly as 2030-01-31 09:00:00.250.
 * @param {string | number} time
 */
export function localTime(time, exactly = false) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return local.slice(0, exactly && date.getMilliseconds() ? 23 : 19).replace("T", " ");
}

/** @param {string} time */
export function timestamp(time, exactly = false) {
  return h("time", { datetime: time, title: time }, localTime(time, exactly));
}

/**
 * The moment that an age such as 24h or 1h30m stands for; any other text stays as it is.
 * @param {string | null | undefined} text
 * @param {string | null | undefined} [from]
 */
export function momentOf(text, from) {
  const age = text?.toLowerCase().replaceAll(" ", "").replace(/^now$/, "0s");
  if (!age || !/^(\d{1,5}[smhdw])+$/.test(age)) return text;
  const seconds = [...age.matchAll(/(\d+)(\w)/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * SECONDS[unit],
    0,
  );
  return new Date((Math.floor((Date.parse(from ?? "") || now()) / 1000) - seconds) * 1000).toISOString();
}

/**
 * In its two largest units.
 * @param {number} milliseconds
 */
export function span(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [d, hours, m, s] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  if (d) return `${d}d ${hours}h`;
  if (hours) return `${hours}h ${m}m`;
  return m ? `${m}m ${String(s).padStart(2, "0")}s` : `${s}s`;
}

/**
 * The time that is left, or the beginning if that is still to come.
 * @param {{notBefore?: string | null, expiresAt?: string | null}} term
 * @param {string} [past] the moment that is shown, unless it is the present
 */
export function termOf({ notBefore, expiresAt }, past) {
  const at = past ? Date.parse(past) : now();
  if (notBefore && Date.parse(notBefore) > at) {
    const text = `from ${localTime(notBefore)}${expiresAt ? ` to ${localTime(expiresAt)}` : ""}`;
    return h("span", { "data-turns": !past && notBefore }, text);
  }
  if (!expiresAt) return null;
  const left = Date.parse(expiresAt) - at;
  return h(
    "time",
    {
      class: "countdown",
      datetime: expiresAt,
      title: localTime(expiresAt),
      "data-turns": !past && left > 0 && expiresAt,
    },
    remaining(left),
  );
}

/** @param {() => void} turned called when something on the page has begun or ended */
export function startCountdowns(turned) {
  setInterval(() => {
    let due = false;
    for (const element of document.querySelectorAll("main [data-turns]")) {
      const left = Date.parse(element.getAttribute("data-turns") ?? "") - now();
      if (element.matches(".countdown")) element.textContent = remaining(left);
      due ||= left <= 0;
    }
    if (due) turned();
  }, 1000);
}

/** @param {number} left */
function remaining(left) {
  return left > 0 ? `${span(left)} left` : "expired";
}

/**
 * Does the work again and again, while the tab is in sight. Returns the function that stops it.
 * @param {number} seconds between the end of one run and the next
 * @param {() => Promise<unknown>} work
 */
export function repeat(seconds, work) {
  let stopped = false;
  const next = () => setTimeout(() => stopped || (document.hidden ? next() : work().then(next, next)), seconds * 1000);
  next();
  return () => {
    stopped = true;
  };
}

/**
 * The log's `until` leaves its own moment out.
 * @param {string | null | undefined} at
 */
export function justAfter(at) {
  return at && (Date.parse(at) ? new Date(Date.parse(at) + 1).toISOString() : at);
}
