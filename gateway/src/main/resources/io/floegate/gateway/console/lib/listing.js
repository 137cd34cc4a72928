import { api } from "./api.js";
import { Failure } from "./http.js";

const MAX_OF_A_KIND = 1000;
/** How upstreams say that they have no views, or no namespaces within namespaces. */
const NOT_OFFERED = [400, 404, 405, 406, 501];

/**
 * What a catalog or a namespace holds: namespaces first, each kind by name.
 * @param {Catalog} catalog
 * @param {string[]} levels of the namespace; none for the catalog
 */
export async function listChildren(catalog, levels) {
  const namespace = encodeURIComponent(levels.join("\u001f"));
  const lists = await Promise.all(
    levels.length
      ? [
          list(catalog, `namespaces?parent=${namespace}&`, "namespace").catch(noneIfNotOffered),
          list(catalog, `namespaces/${namespace}/tables?`, "table"),
          list(catalog, `namespaces/${namespace}/views?`, "view").catch(noneIfNotOffered),
        ]
      : [list(catalog, "namespaces?", "namespace")],
  );
  return {
    found: lists.flatMap((one) => one.slice(0, MAX_OF_A_KIND)),
    truncated: lists.some((one) => one.length > MAX_OF_A_KIND),
  };
}

/**
 * @param {Catalog} catalog
 * @param {string} path ready for another parameter
 * @param {string} kind
 */
async function list(catalog, path, kind) {
  /** @type {string[]} */
  let names = [];
  let token = "";
  do {
    /** @type {{namespaces?: string[][], identifiers?: {name: string}[], "next-page-token"?: string | null}} */
    const page = await api.catalog(catalog, `${path}pageSize=${MAX_OF_A_KIND}&pageToken=${encodeURIComponent(token)}`);
    names = names.concat(
      page.namespaces?.flatMap((parts) => parts.slice(-1)) ?? page.identifiers?.map(({ name }) => name) ?? [],
    );
    token = page["next-page-token"] ?? "";
  } while (token && names.length <= MAX_OF_A_KIND);
  return names.sort(new Intl.Collator(undefined, { numeric: true }).compare).map((name) => ({ name, kind }));
}

/** @param {unknown} error */
function noneIfNotOffered(error) {
  if (error instanceof Failure && NOT_OFFERED.includes(error.status)) return [];
  throw error;
}
