// The token lives in the tab's session storage, and tabs hand it to each other. A client secret is never kept.

import { send } from "./http.js";
import { finishAtProvider } from "./provider.js";

/** @typedef {{id: number, token: string, provider?: string, refreshToken?: string | null}} Session the id outlasts a renewal */

const KEY = "floegate.session";
const tabs = new BroadcastChannel(`${KEY} ${new URL("./", location.href)}`);

/** @type {Session | null} */
let session = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
/** @type {(cause?: unknown) => void} */
let listener = () => {};
/** @type {Promise<boolean> | null} */
let renewal = null;

export const signedIn = () => session !== null;
export const bearer = () => `Bearer ${session?.token}`;

/** @param {(cause?: unknown) => void} changed called when the user is signed in or out */
export function onSessionChange(changed) {
  listener = changed;
}

/** Takes the session from a provider's redirect, or else asks the other tabs for theirs. */
export async function restoreSession() {
  tabs.onmessage = ({ data }) => {
    if (data === "wanted") {
      if (session) tabs.postMessage(session);
    } else {
      keep(data);
    }
  };
  const fresh = await finishAtProvider();
  if (fresh) {
    share({ id: Date.now(), ...fresh });
  } else if (!session) {
    tabs.postMessage("wanted");
  }
}

/**
 * @param {string} id
 * @param {string} secret
 */
export async function signIn(id, secret) {
  const form = new URLSearchParams({ grant_type: "client_credentials", client_id: id, client_secret: secret });
  share({ id: Date.now(), token: (await send("../v1/oauth/tokens", form)).access_token });
}

/** @param {unknown} [cause] */
export function signOut(cause) {
  if (session) share(null, cause);
}

/** Calls that fail together share one renewal, since a refresh token may work only once. */
export function renew() {
  const { provider, refreshToken } = session ?? {};
  if (!refreshToken) return Promise.resolve(false);
  renewal ??= send("./token", { provider, refreshToken })
    .then((reply) => {
      if (session?.refreshToken === refreshToken) {
        share({ ...session, token: reply.token, refreshToken: reply.refreshToken ?? refreshToken });
      }
      return signedIn();
    })
    .catch(() => false)
    .finally(() => {
      renewal = null;
    });
  return renewal;
}

/**
 * @param {Session | null} next
 * @param {unknown} [cause]
 */
function share(next, cause) {
  tabs.postMessage(next);
  keep(next, cause);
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
