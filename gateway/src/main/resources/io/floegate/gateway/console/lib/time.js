// Times are shown in the browser's zone, and kept in URLs in UTC.

import { h } from "./dom.js";

/**
 * As 2030-01-31 09:00:00.
 * @param {string | number} time
 */
export function localTime(time) {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

/** @param {string} time */
export function timestamp(time) {
  return h("time", { datetime: time, title: time }, localTime(time));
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
 * Counts from the gateway's own time, since the browser's clock may be wrong.
 * @param {string} end
 * @param {string} now
 * @param {boolean} running false for a moment in the past
 */
export function countdown(end, now, running) {
  const left = Date.parse(end) - Date.parse(now);
  return h(
    "time",
    { class: "countdown", datetime: end, title: localTime(end), "data-ends": running && Date.now() + left },
    remaining(left),
  );
}

export function startCountdowns() {
  setInterval(() => {
    for (const element of document.querySelectorAll("[data-ends]")) {
      const left = Number(element.getAttribute("data-ends")) - Date.now();
      element.textContent = remaining(left);
      element.classList.toggle("over", left <= 0);
    }
  }, 1000);
}

/** @param {number} left */
function remaining(left) {
  return left > 0 ? `${span(left)} left` : "expired";
}

/**
 * The log's `until` leaves its own moment out.
 * @param {string | null | undefined} at
 */
export function justAfter(at) {
  return at && (Date.parse(at) ? new Date(Date.parse(at) + 1).toISOString() : at);
}
