// The browser's part in the authorization code flow with PKCE.

import { Failure, send } from "./http.js";

const KEY = "floegate.sign-in";

/** @param {string} provider */
export async function beginAtProvider(provider) {
  if (!isSecureContext) throw new Failure("Signing in at a provider needs https, or a gateway on loopback.");
  const [state, verifier] = [0, 1].map(() => base64url(crypto.getRandomValues(new Uint8Array(32))));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const challenge = base64url(new Uint8Array(digest));
  const { url, issuer, redirectUri } = await send("./authorization", { provider, state, challenge });
  if (new URL(redirectUri).origin !== location.origin) {
    throw new Failure(`Open the console at ${redirectUri}, which is where the provider will send you back.`);
  }
  sessionStorage.setItem(
    KEY,
    JSON.stringify({ provider, state, verifier, issuer, from: location.href, visitor: history.state }),
  );
  location.assign(url);
}

/** @returns {Promise<{provider: string, token: string, refreshToken: string | null} | null>} null unless a provider sent the user here */
export async function finishAtProvider() {
  const query = new URLSearchParams(location.search);
  if (!query.has("state")) return null;
  const begun = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  sessionStorage.removeItem(KEY);
  history.replaceState(begun?.visitor ?? null, "", begun?.from ?? "./");
  if (begun?.state !== query.get("state") || (query.has("iss") && query.get("iss") !== begun.issuer)) {
    throw new Failure("That sign-in was not begun in this tab. Try again.");
  }
  if (!query.has("code")) throw new Failure(`The identity provider refused: ${query.get("error")}`);
  const { provider, verifier } = begun;
  return { provider, ...(await send("./token", { provider, verifier, code: query.get("code") })) };
}

/** @param {Uint8Array} bytes */
function base64url(bytes) {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}
