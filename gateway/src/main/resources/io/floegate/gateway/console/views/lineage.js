import { api } from "../lib/api.js";
import { bdi, form, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { go, hrefHere } from "../lib/router.js";
import { user } from "../lib/user.js";
import { field } from "../parts/fields.js";
import { graph } from "../parts/graph.js";
import { objectLink } from "../parts/links.js";
import { tagSection } from "../parts/tags.js";
import { chip, heading, later, lines, note, page, section, table, warning } from "../parts/widgets.js";

/** @type {Record<string, string>} */
const DIRECTIONS = { ONE_TO_TWO: "downstream", TWO_TO_ONE: "upstream", BOTH: "both ways", NONE: "not at all" };

/** @param {Params} params */
export function lineageView({ on, kind, depth }) {
  if (!on) throw new Failure("This URL names no object.");
  const outside = /^[a-z][\w+.-]*:\//i.test(on);
  /** @type {Promise<boolean>} */
  const visible = outside
    ? Promise.resolve(user.mayOnService("tag"))
    : api.get("object", { on, kind }).then(({ found }) => found);
  const steps = form(
    { class: "actions" },
    (values) => go(hrefHere({ depth: values.depth })),
    field("Steps", "depth", { type: "number", min: 1, max: 100, value: depth, placeholder: "100" }),
    h("button", {}, "Show"),
  );
  return page(
    `Lineage of ${on}`,
    heading(["Lineage of ", outside ? bdi(on) : objectLink({ on, kind: kind ?? undefined })], steps),
    later(visible, (found) =>
      found
        ? [
            later(api.get("lineage", { on, kind, depth }), (lineage) => drawn(lineage, depth)),
            outside &&
              tagSection(
                { on, may: ["tag"] },
                api.get("tags", { on }).then(({ tags }) => tags),
              ),
          ]
        : note("There is no object of this name that you can see."),
    ),
  );
}

/**
 * @param {Lineage} lineage
 * @param {string | null | undefined} depth
 */
function drawn(lineage, depth) {
  const rows = lineage.edges.map(({ source, target, columns, propagation, carries = [], blocked }) => [
    bdi(source),
    bdi(target),
    lines(columns),
    DIRECTIONS[propagation] ?? propagation,
    [carries.map((tag) => chip(tag, "accent")), blocked.map((tag) => chip(`${tag} blocked`))],
  ]);
  return [
    lineage.truncated
      ? warning("There are more edges than these: take fewer steps.")
      : lineage.deeper && warning(`The lineage goes on beyond these ${depth ?? 100} steps.`),
    rows.length > 0 && later(graph(lineage), (content) => content),
    section("Edges", table(["From", "To", "Columns", "Tags pass", "Carries"], rows, "No lineage is known.")),
  ];
}
