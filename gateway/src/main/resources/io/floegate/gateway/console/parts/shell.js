// What stands around every view: search, the chosen moment, navigation, the tree, and news of the user's requests.

import { bdi, fill, form, h } from "../lib/dom.js";
import { isDecisionId } from "../lib/names.js";
import { go, href, hrefHere, redraw, route } from "../lib/router.js";
import { signOut } from "../lib/session.js";
import { localTime, now, repeat, timestamp } from "../lib/time.js";
import { refreshUser, user } from "../lib/user.js";
import { momentField, momentIn } from "./fields.js";
import { runShortcut } from "./keys.js";
import { link } from "./links.js";
import { loadNews } from "./requests.js";
import { switchTheme } from "./theme.js";
import { createTree } from "./tree.js";
import { button, chip, warning } from "./widgets.js";

const POLL_SECONDS = 10;

/** @param {Record<string, import("../views/index.js").View>} views */
export function createShell(views) {
  const tree = createTree();
  const places = h("nav", { "aria-label": "Views" });
  const badge = h("span", { class: "badge" });
  const momentForm = form(
    { class: "moment" },
    ({ moment }) => go(hrefAt(momentIn(moment, route().params.at))),
    momentField("Moment", "moment", null),
    h("button", {}, "Show then"),
  );
  const banner = h("div", { role: "status" });
  const news = h("div", { role: "status", "aria-label": "Answers to your requests" });
  const content = h("div");
  const main = h("main", { tabindex: 0 }, banner, news, content);
  const menu = button("Menu", () => showMenu(menu.ariaExpanded !== "true"), "menu");
  /** @param {boolean} open on a narrow screen, where the side is otherwise hidden */
  const showMenu = (open) => menu.setAttribute("aria-expanded", String(open));
  addEventListener("keydown", runShortcut);

  const element = h(
    "div",
    { class: "shell" },
    h(
      "header",
      {},
      button("Skip to the content", () => main.focus(), "skip"),
      menu,
      h("span", { class: "brand" }, h("img", { src: "./icon.svg", alt: "" }), "Floegate"),
      searchForm(),
      momentForm,
      button("Theme", switchTheme, "plain"),
      h("bdi", { class: "muted" }, user.name()),
      button("Sign out", signOut, "plain"),
    ),
    h(
      "div",
      { class: "side" },
      places,
      h(
        "nav",
        { "aria-label": "Catalogs" },
        h("div", { class: "title muted" }, "Browse", button("Reload", tree.refresh, "plain small")),
        tree.element,
      ),
    ),
    main,
  );

  async function showNews() {
    const { waiting, answers } = await loadNews(route().view === "inbox");
    const count = waiting + answers.length;
    fill(badge, count > 0 && chip(count, "accent", "Waiting for you, or newly answered"));
    const told = h("div", {}, answers.length > 0 && warning(answers.at(-1), " ", link("inbox", {}, "Open the inbox")));
    if (told.textContent !== news.textContent) fill(news, told);
  }

  /** Rights change while a page is open, as when a request is approved. */
  async function catchUp() {
    if (await refreshUser()) {
      tree.refresh();
      redraw();
    } else {
      await showNews();
    }
  }

  /**
   * @param {HTMLElement} view
   * @param {boolean} navigated
   */
  function show(view, navigated) {
    const { view: name, params } = route();
    const offered = Object.entries(views).filter(([, { listed, needs }]) => listed && (!needs || needs.met()));
    fill(
      places,
      offered.map(([key, { title }]) =>
        h("a", { href: href(key), "aria-current": key === name && "page" }, title, key === "inbox" && badge),
      ),
    );
    fill(banner, params.at && momentBanner(params.at, !!views[name]?.past));
    // Else the page would scroll to its top while it loads again.
    content.style.minHeight = navigated ? "" : `${content.offsetHeight}px`;
    fill(content, view);
    if (navigated) {
      momentForm.moment.value = params.at ? localTime(params.at, true) : "";
      showMenu(false);
      main.scrollTop = 0;
      tree.reveal(params.on, params.kind);
    }
    const focused = document.activeElement;
    if (focused === document.body || (navigated && !tree.element.contains(focused)))
      main.focus({ preventScroll: true });
    // The next poll tries again, and the view itself shows an outage.
    (navigated ? catchUp() : showNews()).catch(() => {});
  }

  return { element, show, stop: repeat(POLL_SECONDS, catchUp) };
}

/**
 * This view at another moment, where a page or a stretch of the log that was chosen before no longer fits.
 * @param {string | null} at
 */
function hrefAt(at) {
  return hrefHere({ at, page: null, until: null, since: route().params.since === "all" ? "all" : null });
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
function momentBanner(at, applies) {
  return warning(
    applies ? "Showing " : "This view shows the present, and access views show ",
    bdi(timestamp(at, true)),
    ". ",
    Date.parse(at) > now() &&
      h("strong", {}, "That moment is still to come: this holds only if nothing changes until then. "),
    h("a", { href: hrefAt(null) }, "Back to now"),
  );
}
