import { api, own } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { termOf, timestamp } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog } from "../parts/dialog.js";
import { field, fields, GRANTEE, lengthField, reasonField } from "../parts/fields.js";
import { decisionLink, granteeLink, link, objectLink, principalLink } from "../parts/links.js";
import { maskSection } from "../parts/rules.js";
import { actions, button, chip, heading, later, note, page, section, table } from "../parts/widgets.js";

export function tagsView() {
  /** @type {() => Promise<Schemas["MaskView"][]>} */
  const masksOnTags = async () =>
    (await api.get("masks")).masks.filter((/** @type {Schemas["MaskView"]} */ mask) => mask.tag);
  return page(
    "Tags",
    heading("Tags"),
    note("A tag is set on an object's page. Search for a tag to find what carries it."),
    user.mayOnService("tag")
      ? [later(api.get("restrictions"), restrictionSections), maskSection(masksOnTags(), "tags")]
      : note("Restrictions, clearances and masks on tags hold in the whole realm, and take TAG_MANAGE on the service."),
    section("Suggested lineage", later(api.get("lineage/suggestions"), suggestionTable)),
  );
}

const tagField = () => field("Tag", "tag", { placeholder: "PII", required: true });

/** @param {string} tag */
const tagLink = (tag) => link("search", { text: tag }, tag);

/** @param {Schemas["RestrictionList"]} list */
function restrictionSections({ restricted, clearances }) {
  const restrict = () =>
    changeDialog({
      title: "Restrict a tag",
      verb: "Restrict",
      content: [tagField(), note("What carries it is then closed to all who are not cleared for it.")],
      call: ({ tag }) => own("PUT", "restrictions", { tag }),
    });
  /** @param {string} tag */
  const lift = (tag) =>
    changeDialog({
      title: `Lift the restriction on ${tag}`,
      verb: "Lift",
      call: () => own("PUT", "restrictions", { tag, restricted: false }),
    });
  const clear = () =>
    changeDialog({
      title: "Clear somebody for a tag",
      verb: "Clear",
      repeatable: false,
      content: fields(
        tagField(),
        field("To", "to", { placeholder: GRANTEE, required: true }),
        lengthField(),
        reasonField(),
      ),
      call: (values) => own("POST", "clearances", values),
    });
  /** @param {Schemas["ClearanceView"]} clearance */
  const end = ({ tag, to }) =>
    changeDialog({
      title: ["End the clearances of ", bdi(to), ` for ${tag} and the tags under it`],
      verb: "End",
      call: () => own("POST", "clearances/removals", { tag, to }),
    });
  const closed = restricted.map((tag) => [tagLink(tag), button("Lift", () => lift(tag), "small")]);
  const cleared = clearances.map((one) => [
    tagLink(one.tag),
    granteeLink(one.to),
    termOf(one),
    bdi(one.reason),
    button("End", () => end(one), "small"),
  ]);
  return [
    section(["Restrictions", button("Restrict a tag", restrict)], table(["Tag", ""], closed, "No tag is restricted.")),
    section(
      ["Clearances", button("Clear somebody", clear)],
      table(["Tag", "To", "When", "Why", ""], cleared, "Nobody is cleared."),
    ),
  ];
}

/** @param {Schemas["SuggestionList"]} list */
function suggestionTable({ suggestions }) {
  const rows = suggestions.map((suggestion) => {
    const { id, source, target, tags, principal, job, committedAt, commitDecision } = suggestion;
    /** @type {(verb: string, path: string) => HTMLElement} */
    const answer = (verb, path) =>
      button(
        verb,
        () =>
          changeDialog({
            title: [`${verb} the edge from `, bdi(source), " to ", bdi(target)],
            verb,
            call: () => own("POST", `lineage/suggestions/${path}`, { id }),
          }),
        "small",
      );
    return [
      [objectLink({ on: source }), " ", tags.map((tag) => chip(tag, "accent"))],
      objectLink({ on: target }),
      [principalLink(principal), job && h("div", { class: "muted" }, "job ", bdi(job))],
      [timestamp(committedAt), " ", decisionLink(commitDecision)],
      actions(
        suggestion.mayDismiss && answer("Dismiss", "dismissals"),
        suggestion.mayAccept && answer("Accept", "acceptances"),
      ),
    ];
  });
  return table(
    ["Read", "Then wrote", "Who", "Committed", ""],
    rows,
    "No job has read a tagged table and written another without reporting it.",
  );
}
