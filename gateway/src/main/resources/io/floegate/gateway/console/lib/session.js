// The token lives in the tab's session storage, and tabs hand it to each other. A client secret is never kept.
// Local storage names the one session that counts, since a tab that is at another site hears no message.

import { Failure, send } from "./http.js";
import { finishAtProvider } from "./provider.js";

/** @typedef {{id: string, token: string, provider?: string, refreshToken?: string | null}} Session the id outlasts a renewal */

const KEY = "floegate.session";
const NAME = `${KEY} ${new URL("./", location.href)}`;
const tabs = new BroadcastChannel(NAME);

/** @type {Session | null} */
let session = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
/** @type {(cause?: unknown) => void} */
let listener = () => {};
/** @type {Promise<boolean> | null} */
let renewal = null;

export const signedIn = () => session !== null;
export const bearer = () => `Bearer ${session?.token}`;

/** @param {Session | null} one */
const counts = (one) => one !== null && one.id === localStorage.getItem(NAME);

/** @param {(cause?: unknown) => void} changed called when the user is signed in or out */
export function onSessionChange(changed) {
  listener = changed;
}

/** Takes the session from a provider's redirect, or else asks the other tabs for theirs. */
export async function restoreSession() {
  tabs.onmessage = ({ data }) => {
    if (data === "wanted") {
      if (counts(session)) tabs.postMessage(session);
    } else if (counts(data)) {
      keep(data);
    }
  };
  addEventListener("storage", followOtherTabs);
  addEventListener("pageshow", followOtherTabs);
  followOtherTabs();
  const fresh = await finishAtProvider();
  if (fresh) begin(fresh);
}

/**
 * @param {string} id
 * @param {string} secret
 */
export async function signIn(id, secret) {
  const form = new URLSearchParams({ grant_type: "client_credentials", client_id: id, client_secret: secret });
  begin({ token: (await send("../v1/oauth/tokens", form)).access_token });
}

/**
 * Trades the session's token for a narrower one, which outlasts the session.
 * @param {{job: string, lifetime: string, scope: string}} terms
 */
export function exchangeToken(terms) {
  const exchange = {
    grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
    subject_token: session?.token ?? "",
  };
  return send("../v1/oauth/tokens", new URLSearchParams({ ...exchange, ...terms }));
}

/** Forgets the session at once, and then has the gateway end its token and the provider its refresh token. */
export async function signOut() {
  const { provider, refreshToken } = session ?? {};
  const ending = [
    send("../api/floegate/v1/sign-outs", {}, { Authorization: bearer() }).catch((error) => {
      if (error.status !== 401) throw error;
    }),
    refreshToken && send("./revocation", { provider, refreshToken }),
  ];
  dropSession();
  await Promise.all(ending).catch(({ message }) => {
    if (!session) listener(new Failure(`You are signed out in this browser, but a token may last on: ${message}`));
  });
}

/** @param {unknown} [cause] */
export function dropSession(cause) {
  if (counts(session)) localStorage.removeItem(NAME);
  keep(null, cause);
}

/** Calls that fail together share one renewal, since a refresh token may work only once. */
export function renew() {
  const { provider, refreshToken } = session ?? {};
  if (!refreshToken || !counts(session)) return Promise.resolve(false);
  renewal ??= send("./token", { provider, refreshToken })
    .then((reply) => {
      if (session?.refreshToken === refreshToken) {
        keep({ ...session, token: reply.token, refreshToken: reply.refreshToken ?? refreshToken });
        tabs.postMessage(session);
      }
      return signedIn();
    })
    .catch(() => false)
    .finally(() => {
      renewal = null;
    });
  return renewal;
}

/** @param {Omit<Session, "id">} tokens */
function begin(tokens) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  localStorage.setItem(NAME, id);
  keep({ id, ...tokens });
}

function followOtherTabs() {
  if (!counts(session)) {
    keep(null);
    tabs.postMessage("wanted");
  }
}

/**
 * @param {Session | null} next
 * @param {unknown} [cause]
 */
function keep(next, cause) {
  const another = next?.id !== session?.id;
  session = next;
  sessionStorage.setItem(KEY, JSON.stringify(next));
  if (another) listener(cause);
}
