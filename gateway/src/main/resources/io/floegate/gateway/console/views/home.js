import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatName } from "../lib/names.js";
import { localTime } from "../lib/time.js";
import { SHORTCUTS } from "../parts/keys.js";
import { objectLink } from "../parts/links.js";
import { chip, later, page, section, table } from "../parts/widgets.js";

export function homeView() {
  const keys = SHORTCUTS.map(([key, meaning]) => [h("kbd", {}, key), meaning]);
  return page(
    "Overview",
    h("h1", {}, "Overview"),
    section("Catalogs", later(api.get("catalogs"), catalogTable)),
    section("Keys", table(["Key", "Goes to"], keys, "")),
  );
}

/** @param {{catalogs: Catalog[]}} reply */
function catalogTable({ catalogs }) {
  const rows = catalogs.map(({ name, environment, readOnly, shadowUntil }) => [
    objectLink({ on: formatName([name]), kind: "catalog" }),
    environment,
    [
      shadowUntil ? chip(`shadow mode until ${localTime(shadowUntil)}`, "warn") : chip("enforced", "good"),
      readOnly && chip("read-only"),
    ],
  ]);
  return table(
    ["Catalog", "Environment", "Mode"],
    rows,
    "You can see no catalog. Ask for access with: floegate request",
  );
}
