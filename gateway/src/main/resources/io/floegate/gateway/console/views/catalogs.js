import { api } from "../lib/api.js";
import { bdi, fill, form, h } from "../lib/dom.js";
import { formatName } from "../lib/names.js";
import { go, hrefHere } from "../lib/router.js";
import { localTime } from "../lib/time.js";
import { user } from "../lib/user.js";
import { ENGINES } from "../parts/engines.js";
import { choice } from "../parts/fields.js";
import { objectLink } from "../parts/links.js";
import { button, chip, heading, later, lines, muted, note, page, section, snippet, table } from "../parts/widgets.js";

/** @type {Record<string, import("../parts/widgets.js").Tone>} worst first */
const TONES = { fail: "bad", warn: "warn", ok: "good" };

/** @param {Params} params */
export function catalogsView({ catalog }) {
  return page(
    "Catalogs",
    heading("Catalogs"),
    later(api.get("catalogs"), (/** @type {{catalogs: Catalog[]}} */ { catalogs }) => [
      table(["Catalog", "Environment", "Mode", "Health"], catalogs.map(rowOf), "You can see no catalog."),
      user.mayOnService("grant") && doctorSection(),
      catalogs.length > 0 &&
        engineSection(
          catalogs.map(({ name }) => name),
          catalog,
        ),
    ]),
  );
}

/** @param {Catalog} catalog */
function rowOf({ name, environment, readOnly, shadowUntil }) {
  const on = formatName([name]);
  return [
    objectLink({ on, kind: "catalog" }),
    environment,
    [
      shadowUntil ? chip(`shadow mode until ${localTime(shadowUntil)}`, "warn") : chip("enforced", "good"),
      readOnly && chip("read-only"),
    ],
    [
      later(api.get("children", { on, limit: "1" }), ({ problem }) =>
        problem ? [chip("down or slow", "bad"), problem] : chip("answers", "good"),
      ),
      later(
        api.get("object", { on }),
        ({ may }) => may.includes("grant") && later(api.get("syncs", { catalog: name }), syncOf),
      ),
    ],
  ];
}

/** @param {Schemas["SyncRun"]} run */
function syncOf({ state, startedAt, objects, unreadable, problems }) {
  if (!startedAt) return null;
  const counts = `${objects.toLocaleString()} tables and views, and could not read ${unreadable}`;
  return [muted(`Last sync: ${localTime(startedAt)}, ${state}. It saw ${counts}.`), lines(problems)];
}

/** The checks write to the stores, so they wait to be asked for. */
function doctorSection() {
  const findings = h(
    "div",
    { "aria-live": "polite" },
    note("They try Kafka, the upstreams, the stores and the inventory from this node."),
  );
  const run = () => fill(findings, later(api.post("doctor/checkup", {}), findingTable));
  return section(["Doctor", button("Run the checks", run)], findings);
}

/** @param {Schemas["Checkup"]} checkup */
function findingTable({ checks }) {
  const rows = Object.keys(TONES)
    .flatMap((status) => checks.filter((check) => check.status === status))
    .map(({ status, catalog, check, message, fix }) => [
      chip(status, TONES[status]),
      catalog,
      check,
      [bdi(message), fix && h("div", { class: "muted" }, bdi(fix))],
    ]);
  return table(["Status", "Catalog", "Check", "Finding"], rows, "");
}

/**
 * @param {string[]} names
 * @param {string | null | undefined} asked
 */
function engineSection(names, asked) {
  const catalog = names.find((name) => name === asked) ?? names[0];
  const gateway = new URL("..", location.href).href.replace(/\/$/, "");
  const chooser = form(
    { class: "actions" },
    (values) => go(hrefHere(values)),
    choice("Catalog", "catalog", names, catalog),
    h("button", {}, "Show"),
  );
  return section(
    ["Settings for engines", names.length > 1 && chooser],
    note("Put a principal's client id and secret in place of CLIENT_ID and SECRET."),
    Object.entries(ENGINES).map(([engine, settings]) => [h("h3", {}, engine), snippet(settings(gateway, catalog))]),
  );
}
