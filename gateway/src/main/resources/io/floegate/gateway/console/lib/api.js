// Calls in the user's name, to the APIs that the command line and the engines use.

import { Failure, send } from "./http.js";
import { queryOf } from "./router.js";
import { bearer, renew, signOut } from "./session.js";

export const api = {
  /**
   * @param {string} path
   * @param {Params} params
   */
  get: (path, params = {}) => call(`../api/floegate/v1/${path}${queryOf(params)}`),
  /**
   * @param {string} path
   * @param {object} body
   */
  post: (path, body) => call(`../api/floegate/v1/${path}`, body),
  /**
   * Reads from Iceberg's API. The user has picked the catalog, so its own environment is declared.
   * @param {Catalog} catalog
   * @param {string} path with its query
   */
  catalog: (catalog, path) =>
    call(
      `../v1/${encodeURIComponent(catalog.name)}/${path}`,
      undefined,
      catalog.environment ? { "X-Floegate-Environment": catalog.environment } : {},
    ),
};

/**
 * A 401 comes before anything is done, so the call can be sent again with a new token.
 * @param {string} url
 * @param {object} [body]
 * @param {Record<string, string>} headers
 */
async function call(url, body, headers = {}) {
  for (let renewed = false; ; renewed = true) {
    try {
      return await send(url, body, { ...headers, Authorization: bearer() });
    } catch (error) {
      if (!(error instanceof Failure) || error.status !== 401) throw error;
      if (renewed || !(await renew())) {
        signOut(error);
        throw error;
      }
    }
  }
}
