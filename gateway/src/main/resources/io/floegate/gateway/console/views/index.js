import { user } from "../lib/user.js";
import { alertsView } from "./alerts.js";
import { auditView } from "./audit.js";
import { catalogsView } from "./catalogs.js";
import { decisionView } from "./decision.js";
import { homeView } from "./home.js";
import { inboxView } from "./inbox.js";
import { jobsView } from "./jobs.js";
import { lineageView } from "./lineage.js";
import { objectView } from "./object.js";
import { principalsView, principalView } from "./principals.js";
import { reviewsView, reviewView } from "./reviews.js";
import { rolesView, roleView } from "./roles.js";
import { searchView } from "./search.js";
import { tagsView } from "./tags.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {(params: Params) => HTMLElement} draw
 * @property {{met: () => boolean, words: string}} [needs]
 * @property {boolean} [listed] whether the navigation has it
 * @property {boolean} [past] whether it shows the chosen moment
 */

const AUDITOR = { met: () => user.maySomewhere("audit"), words: "This takes AUDIT_READ on something." };
const TAGGER = { met: () => user.maySomewhere("tag"), words: "This takes TAG_MANAGE on something." };
const ADMINISTRATOR = { met: () => user.mayOnService("grant"), words: "This takes SERVICE_MANAGE_ACCESS." };

/** @type {Record<string, View>} by the last part of the URL's path. `Pages` has the same names. */
export const VIEWS = {
  "": { title: "Your rights", draw: homeView, listed: true },
  inbox: { title: "Inbox", draw: inboxView, listed: true },
  audit: { title: "Audit", draw: auditView, needs: AUDITOR, listed: true, past: true },
  alerts: { title: "Alerts", draw: alertsView, needs: AUDITOR, listed: true, past: true },
  reviews: { title: "Reviews", draw: reviewsView, needs: AUDITOR, listed: true },
  principals: { title: "Principals", draw: principalsView, needs: ADMINISTRATOR, listed: true },
  roles: { title: "Roles", draw: rolesView, needs: ADMINISTRATOR, listed: true },
  tags: { title: "Tags", draw: tagsView, needs: TAGGER, listed: true },
  jobs: { title: "Jobs", draw: jobsView, listed: true },
  catalogs: { title: "Catalogs", draw: catalogsView, listed: true },
  object: { title: "Object", draw: objectView, past: true },
  lineage: { title: "Lineage", draw: lineageView },
  search: { title: "Search", draw: searchView },
  principal: { title: "Principal", draw: principalView, needs: AUDITOR, past: true },
  role: { title: "Role", draw: roleView, needs: ADMINISTRATOR },
  review: { title: "Review", draw: reviewView, needs: AUDITOR },
  decision: { title: "Decision", draw: decisionView, needs: AUDITOR },
};
