// What stands around every view: search, navigation, the chosen moment and the tree.

import { api } from "../lib/api.js";
import { fill, form, h } from "../lib/dom.js";
import { isDecisionId } from "../lib/names.js";
import { go, href, hrefHere, route } from "../lib/router.js";
import { signOut } from "../lib/session.js";
import { localTime, timestamp } from "../lib/time.js";
import { runShortcut } from "./keys.js";
import { switchTheme } from "./theme.js";
import { createTree } from "./tree.js";
import { button, chip } from "./widgets.js";

const PLACES = { "": "Overview", inbox: "Inbox", audit: "Audit", alerts: "Alerts" };
const SHOW_THE_PAST = ["object", "principal", "audit", "alerts"];

/** Who is signed in. */
export const user = { name: "" };

/**
 * @param {string} principal
 * @param {Catalog[]} catalogs
 */
export function createShell(principal, catalogs) {
  user.name = principal;
  const tree = createTree(catalogs);
  const places = h("nav", { "aria-label": "Views" });
  const pending = h("span");
  const moment = h("input", { type: "datetime-local", name: "moment", step: 1, "aria-label": "A moment in the past" });
  const banner = h("div", { role: "status" });
  const content = h("div");
  const main = h("main", { tabindex: -1 }, banner, content);
  addEventListener("keydown", runShortcut);

  const element = h(
    "div",
    { class: "shell" },
    button("Skip to the content", () => main.focus(), "skip"),
    h(
      "header",
      {},
      h("span", { class: "brand" }, h("img", { src: "./icon.svg", alt: "" }), "Floegate"),
      places,
      searchForm(),
      form(
        { class: "moment" },
        ({ moment }) => go(hrefAt(moment && new Date(moment).toISOString())),
        moment,
        h("button", {}, "Show then"),
      ),
      button("Theme", switchTheme, "plain"),
      h("bdi", { class: "muted" }, principal),
      button("Sign out", () => signOut(), "plain"),
    ),
    h("nav", { class: "side", "aria-label": "Catalogs" }, tree.element),
    main,
  );

  /** @param {HTMLElement} view */
  function show(view) {
    const now = route();
    const at = now.params.at;
    fill(
      places,
      Object.entries(PLACES).map(([name, text]) =>
        h("a", { href: href(name), "aria-current": name === now.view && "page" }, text, name === "inbox" && pending),
      ),
    );
    moment.value = at ? localTime(at) : "";
    fill(banner, at && pastBanner(at, SHOW_THE_PAST.includes(now.view)));
    fill(content, view);
    main.scrollTop = 0;
    if (!tree.element.contains(document.activeElement)) main.focus();
    tree.reveal(now.params.on, now.params.kind);
    api
      .get("requests", { status: "pending" })
      .then(({ requests }) => fill(pending, requests.length > 0 && chip(requests.length, "accent", "Pending")))
      .catch(() => fill(pending));
  }

  return { element, show };
}

/**
 * This view at another moment, where a page or a stretch of the log that was chosen before no longer fits.
 * @param {string | null} at
 */
function hrefAt(at) {
  const { since, until } = route().params;
  return hrefHere({ at, page: null, until: null, since: until ? null : since });
}

function searchForm() {
  const hint = "Search, or paste a decision id";
  return form(
    { role: "search" },
    ({ text }) => text && go(isDecisionId(text) ? href("decision", { id: text }) : href("search", { text })),
    h("input", { type: "search", name: "text", placeholder: `${hint}  /`, "aria-label": hint, autocomplete: "off" }),
  );
}

/**
 * @param {string} at
 * @param {boolean} applies
 */
function pastBanner(at, applies) {
  return h(
    "p",
    { class: "banner" },
    applies
      ? ["Showing ", timestamp(at), ". "]
      : ["This view shows the present, and access views show ", timestamp(at), ". "],
    h("a", { href: hrefAt(null) }, "Back to now"),
  );
}
