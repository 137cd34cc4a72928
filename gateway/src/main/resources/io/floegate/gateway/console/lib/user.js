// Who is signed in, and what they may do. Views offer only that, so that looking around causes no denial.

import { api } from "./api.js";
import { setClock } from "./time.js";

/** @typedef {"audit" | "grant" | "guard" | "tag"} Power */

/** @type {Rights} */
let rights = { principal: "", now: "", mayOnService: [], maySomewhere: [], grants: [], truncated: false };

export const user = {
  name: () => rights.principal,
  /** @param {Power} power */
  maySomewhere: (power) => rights.maySomewhere.includes(power),
  /** @param {Power} power */
  mayOnService: (power) => rights.mayOnService.includes(power),
};

/** @returns {Promise<boolean>} whether the user's rights have changed */
export async function refreshUser() {
  const before = JSON.stringify({ ...rights, now: null });
  rights = await api.get("rights");
  setClock(rights.now);
  return before !== JSON.stringify({ ...rights, now: null });
}
