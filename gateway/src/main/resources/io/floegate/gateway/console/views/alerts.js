import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { onLeave } from "../lib/router.js";
import { repeat } from "../lib/time.js";
import { alertTable } from "../parts/entries.js";
import { heading, later, muted, note, page, problem } from "../parts/widgets.js";

const POLL_SECONDS = 5;

/** @param {Params} params */
export function alertsView({ at }) {
  const list = h("div");
  const state = h("div", { role: "status" });
  let shown = "";

  async function load() {
    /** @type {Schemas["AlertList"]} */
    const { alerts, truncated } = await api.get("alerts");
    const within = alerts.filter(({ time }) => !(Date.parse(time) > Date.parse(at ?? "")));
    const count = `${within.length} in all${at ? "" : ". New ones come in by themselves"}.`;
    if (state.textContent !== count) fill(state, muted(count));
    if (JSON.stringify(within) !== shown) {
      shown = JSON.stringify(within);
      fill(list, alertTable(within), truncated && note("Only the realm's newest alerts are shown."));
    }
  }

  const refresh = () =>
    load().catch((error) => fill(state, problem(error), shown && note("This list may be out of date.")));
  if (!at) onLeave(repeat(POLL_SECONDS, refresh));
  return page(
    "Alerts",
    heading("Alerts"),
    later(refresh(), () => [state, list]),
  );
}
