// Draws the view that the URL names, inside the shell, or else the sign-in form.

import { api } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { onNavigation, route } from "./lib/router.js";
import { onSessionChange, restoreSession, signedIn, signOut } from "./lib/session.js";
import { startCountdowns } from "./lib/time.js";
import { createShell } from "./parts/shell.js";
import { restoreTheme } from "./parts/theme.js";
import { button, page, problem } from "./parts/widgets.js";
import { alertsView } from "./views/alerts.js";
import { auditView } from "./views/audit.js";
import { decisionView } from "./views/decision.js";
import { homeView } from "./views/home.js";
import { inboxView } from "./views/inbox.js";
import { lineageView } from "./views/lineage.js";
import { objectView } from "./views/object.js";
import { principalView } from "./views/principal.js";
import { searchView } from "./views/search.js";
import { signInView } from "./views/sign-in.js";

/** @type {Record<string, (params: Params) => HTMLElement>} */
const VIEWS = {
  object: objectView,
  principal: principalView,
  lineage: lineageView,
  search: searchView,
  inbox: inboxView,
  audit: auditView,
  alerts: alertsView,
  decision: decisionView,
};

/** @type {ReturnType<typeof createShell> | null} */
let shell = null;

function draw() {
  const { view, params } = route();
  try {
    shell?.show((VIEWS[view] ?? homeView)(params));
  } catch (error) {
    shell?.show(problem(error));
  }
}

/** @param {unknown} [cause] why the last session ended */
async function start(cause) {
  shell = null;
  try {
    if (signedIn()) {
      /** @type {[{principal: string}, {catalogs: Catalog[]}]} */
      const [me, { catalogs }] = await Promise.all([api.get("whoami"), api.get("catalogs")]);
      shell = createShell(me.principal, catalogs);
      document.body.replaceChildren(shell.element);
      draw();
    } else {
      document.body.replaceChildren(signInView(cause));
    }
  } catch (error) {
    // An outage does not end the session, and a refused token has ended it already.
    const choices = h(
      "div",
      {},
      button("Try again", () => start()),
      button("Sign out", () => signOut()),
    );
    document.body.replaceChildren(
      signedIn() ? h("main", { class: "sign-in" }, page("Unavailable", problem(error), choices)) : signInView(error),
    );
  }
}

restoreTheme();
startCountdowns();
onNavigation(draw);
addEventListener("popstate", () => document.querySelector("dialog")?.close());
const failure = await restoreSession().catch((error) => error);
onSessionChange(start);
start(failure);
