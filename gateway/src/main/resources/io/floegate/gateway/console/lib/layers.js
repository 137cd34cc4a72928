/**
 * Lays a directed graph out in columns, sources first. An edge that would close a cycle does not count for that.
 * @param {string[]} nodes
 * @param {[string, string][]} edges
 * @returns {string[][]} the columns, each from the top
 */
export function layers(nodes, edges) {
  const sources = new Map(nodes.map((node) => [node, /** @type {string[]} */ ([])]));
  for (const [source, target] of edges) sources.get(target)?.push(source);

  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @type {(node: string) => number} */
  const depthOf = (node) => {
    if (!depths.has(node)) {
      depths.set(node, -1);
      depths.set(node, 1 + Math.max(-1, ...(sources.get(node) ?? []).map(depthOf)));
    }
    return depths.get(node) ?? 0;
  };
  nodes.forEach(depthOf);
  // What has no source moves up to the first thing that it feeds.
  for (const node of nodes.filter((one) => !sources.get(one)?.length)) {
    const fed = edges.filter(([source]) => source === node).map(([, target]) => depthOf(target));
    if (fed.length) depths.set(node, Math.min(...fed) - 1);
  }
  /** @type {string[][]} */
  const columns = [];
  for (const node of nodes) {
    columns[depthOf(node)] ??= [];
    columns[depthOf(node)].push(node);
  }

  // Each node moves to the mean row of its sources, which undoes most crossings. Those without any go last.
  /** @type {Map<string, number>} */
  const rows = new Map();
  for (const column of columns.filter(Boolean)) {
    const wish = new Map(
      column.map((node) => [node, mean((sources.get(node) ?? []).map((one) => rows.get(one) ?? 0))]),
    );
    column.sort((a, b) => (wish.get(a) ?? 0) - (wish.get(b) ?? 0));
    for (const [row, node] of column.entries()) rows.set(node, row);
  }
  return columns.filter(Boolean);
}

/** @param {number[]} numbers */
function mean(numbers) {
  return numbers.length ? numbers.reduce((sum, number) => sum + number) / numbers.length : Number.MAX_VALUE;
}
