// Calls in the user's name, to the APIs that the command line uses.

import { Failure, send } from "./http.js";
import { queryOf } from "./router.js";
import { bearer, dropSession, renew } from "./session.js";

const OWN = "/api/floegate/v1/";
const MANAGEMENT = "/api/management/v1/";

/** @type {(method: Call["method"], path: string, body?: object) => Call} */
export const own = (method, path, body) => ({ method, path: OWN + path, body });

/** @type {(method: Call["method"], parts: string[], body?: object) => Call} a call to Polaris's management API */
export const management = (method, parts, body) => ({ method, path: managementPath(parts), body });

export const api = {
  /** @type {(path: string, params?: Params) => Promise<any>} */
  get: (path, params = {}) => authorized("GET", OWN + path + queryOf(params)),
  /** @type {(...parts: string[]) => Promise<any>} */
  managed: (...parts) => authorized("GET", managementPath(parts)),
  /** @type {(path: string, body: object) => Promise<any>} */
  post: (path, body) => authorized("POST", OWN + path, body),
  /** @type {(call: Call) => Promise<any>} */
  send: ({ method, path, body }) => authorized(method, path, body),
  /** @type {(call: Call) => Promise<Effect>} */
  preview: (call) => authorized("POST", `${OWN}previews`, call),
};

/** @param {string[]} parts */
function managementPath(parts) {
  return MANAGEMENT + parts.map(encodeURIComponent).join("/");
}

/**
 * A 401 comes before anything is done, so the call can be sent again with a new token.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function authorized(method, path, body) {
  for (let renewed = false; ; renewed = true) {
    const Authorization = bearer();
    try {
      return await send(`..${path}`, body, { Authorization }, method);
    } catch (error) {
      // The refusal of an earlier token says nothing about the present one.
      if (!(error instanceof Failure) || error.status !== 401 || Authorization !== bearer()) throw error;
      if (renewed || !(await renew())) {
        dropSession(error);
        throw error;
      }
    }
  }
}
