// Draws the view that the URL names, inside the shell, or else the sign-in form.

import { h } from "./lib/dom.js";
import { hrefHere, leave, onNavigation, redraw, rewrite, route, visitAs } from "./lib/router.js";
import { onSessionChange, restoreSession, signedIn, signOut } from "./lib/session.js";
import { momentOf, startCountdowns } from "./lib/time.js";
import { refreshUser, user } from "./lib/user.js";
import { closeDialog, dropDialogOfSession } from "./parts/dialog.js";
import { createShell } from "./parts/shell.js";
import { restoreTheme } from "./parts/theme.js";
import { button, heading, note, page, problem } from "./parts/widgets.js";
import { VIEWS } from "./views/index.js";
import { signInView } from "./views/sign-in.js";

/** @type {ReturnType<typeof createShell> | null} */
let shell = null;
let starts = 0;
const root = document.body.appendChild(h("div"));

/** @param {boolean} navigated false if the same view is drawn again */
function draw(navigated) {
  if (!shell) return;
  leave();
  if (navigated) closeDialog();
  visitAs(user.name());
  if (route().params.at) rewrite(hrefHere({ at: momentOf(route().params.at) }));
  const { title, needs, draw: drawView } = VIEWS[route().view] ?? VIEWS[""];
  try {
    const view = !needs || needs.met() ? drawView(route().params) : page(title, heading(title), note(needs.words));
    shell.show(view, navigated);
  } catch (error) {
    shell.show(page(title, heading(title), problem(error)), navigated);
  }
}

/** @param {unknown} [cause] why the last session ended */
async function start(cause) {
  const own = ++starts;
  leave();
  shell?.stop();
  dropDialogOfSession(!!cause);
  // After an expiry the same user goes on where they were. After a sign-out nothing of theirs is left.
  if (shell && !cause) rewrite("./");
  shell = null;
  root.replaceChildren(signedIn() ? h("main", { "aria-busy": "true" }) : signInView(cause));
  if (!signedIn()) return;
  try {
    await refreshUser();
    if (own !== starts) return;
    shell = createShell(VIEWS);
    root.replaceChildren(shell.element);
    draw(true);
  } catch (error) {
    // An outage does not end the session, and a refused token has ended it already.
    if (own !== starts) return;
    const choices = h(
      "div",
      {},
      button("Try again", () => start()),
      button("Sign out", signOut),
    );
    root.replaceChildren(
      h("main", { class: "sign-in" }, page("Unavailable", heading("Unavailable"), problem(error), choices)),
    );
  }
}

restoreTheme();
startCountdowns(redraw);
onNavigation(draw);
const failure = await restoreSession().catch((error) => error);
onSessionChange(start);
start(failure);
