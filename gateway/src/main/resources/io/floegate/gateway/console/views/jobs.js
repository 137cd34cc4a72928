import { api, own } from "../lib/api.js";
import { bdi, h } from "../lib/dom.js";
import { words } from "../lib/names.js";
import { exchangeToken } from "../lib/session.js";
import { localTime, termOf } from "../lib/time.js";
import { user } from "../lib/user.js";
import { changeDialog, openDialog } from "../parts/dialog.js";
import { field, fields } from "../parts/fields.js";
import { link, principalLink } from "../parts/links.js";
import { stopDialog } from "../parts/people.js";
import { button, chip, heading, later, muted, note, page, section, snippet, table, warning } from "../parts/widgets.js";

export function jobsView() {
  return page("Jobs", heading("Jobs"), later(api.get("tokens"), lists));
}

/** @param {Schemas["TokenList"]} list */
function lists({ tokens, stops }) {
  const tokenRows = tokens.map((token) => {
    const { job, principal, actor, scope, status } = token;
    // Without an administrator's rights, users stop what runs in their own name.
    const scopeOfStop = { job, principal: user.mayOnService("grant") ? principal : user.name() };
    return [
      user.maySomewhere("audit") ? link("audit", { job, since: "all" }, bdi(job)) : bdi(job),
      [principalLink(principal), actor && h("div", { class: "muted" }, "minted by ", bdi(actor))],
      scope ? bdi(scope) : muted("all of its content"),
      termOf(token),
      chip(status, status === "live" ? "good" : "bad"),
      status === "live" && button("Stop", () => stopDialog(scopeOfStop), "small"),
    ];
  });
  const stopRows = stops.map((stop) => [
    stop.job ? bdi(stop.job) : muted("all"),
    [stop.principal ? principalLink(stop.principal) : muted("any"), " ", stop.disables && chip("disabled", "bad")],
    bdi(stop.reason),
    stop.byAdministrator && !user.mayOnService("grant") ? muted("An administrator can undo it.") : resumeButton(stop),
  ]);
  return [
    section(
      ["Job tokens", button("New job token", mintDialog, "primary")],
      table(["Job", "Principal", "Scope", "Ends", "Status", ""], tokenRows, "There is no live job token."),
    ),
    section(
      ["Stops", button("New stop", () => stopDialog())],
      table(["Job", "Principal", "Why", ""], stopRows, "Nothing is stopped."),
    ),
  ];
}

/** @param {Schemas["SuspensionView"]} stop */
function resumeButton({ job, principal, disables }) {
  const verb = disables ? "Enable" : "Resume";
  const dialog = () =>
    changeDialog({
      title: [`${verb} `, job && ["the job ", bdi(job), principal && " of "], bdi(principal)],
      verb,
      call: () => (disables ? own("POST", "enablings", { principal }) : own("POST", "resumptions", { job, principal })),
    });
  return button(verb, dialog, "small");
}

function mintDialog() {
  openDialog({
    title: "New job token",
    verb: "Mint",
    content: fields(
      field("Job", "job", { placeholder: "nightly-42", required: true }),
      field("For", "lifetime", { placeholder: "30m, 8h", required: true }),
      field("On", "on", { placeholder: "prod.sales.orders", required: true }),
      field("Presets or privileges", "privileges", { value: "reader", required: true }),
      note("It acts in your name, and can do no more than you can."),
    ),
    apply: async ({ job, lifetime, on, privileges }) => {
      const token = await exchangeToken({ job, lifetime, scope: `${words(privileges)}:${encodeURIComponent(on)}` });
      return [
        warning(`The token is shown only this once. It ends at ${localTime(token.expires_at)}.`),
        snippet(token.access_token),
      ];
    },
  });
}
