import { graphOf } from "../../src/topology/build.ts";
import { components } from "../../src/topology/search.ts";

function orders(items) {
  if (items.length <= 1) return [items];
  return items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}

const nameOf = (edges) =>
  edges
    .map((ends) => ends.toSorted().join(""))
    .sort()
    .join(" ");

/** One numbering of each connected graph of `size` nodes, the sparsest first, named by its edges. */
export function connectedGraphs(size) {
  const nodes = Array.from({ length: size }, (_, v) => v);
  const pairs = nodes.flatMap((a) => nodes.slice(a + 1).map((b) => [a, b]));
  const seen = new Set();
  const found = [];
  for (let subset = 0; subset < 2 ** pairs.length; subset++) {
    const edges = pairs.filter((_, bit) => (subset >> bit) & 1);
    const graph = graphOf(size, edges);
    if (seen.has(nameOf(edges)) || components(graph).count > 1) continue;
    for (const order of orders(nodes))
      seen.add(nameOf(edges.map(([a, b]) => [order[a], order[b]])));
    found.push({ name: nameOf(edges), graph });
  }
  return found.sort((a, b) => a.graph.edgeCount - b.graph.edgeCount);
}
