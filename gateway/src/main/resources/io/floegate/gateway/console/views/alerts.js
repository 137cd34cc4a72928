import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { alertTable } from "../parts/entries.js";
import { later, note, page } from "../parts/widgets.js";

/** @param {Params} params */
export function alertsView({ at }) {
  return page(
    "Alerts",
    h("h1", {}, "Alerts"),
    later(api.get("alerts"), (/** @type {{alerts: Alert[], truncated: boolean}} */ { alerts, truncated }) => [
      alertTable(alerts.filter(({ time }) => !(Date.parse(time) > Date.parse(at ?? "")))),
      truncated && note("Only the realm's newest alerts are shown."),
    ]),
  );
}
