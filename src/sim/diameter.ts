import type { Graph } from "../topology/graph.ts";
import { components, hopCounts } from "../topology/search.ts";

/** About a second's work: nodes and ports visited by a search from every node. */
const EXACT_WORK = 2e8;
const SWEEPS = 6;

/**
 * The greatest distance within a component. In a large graph it is a lower bound, from searches
 * that each begin where the last one ended; on trees, rings, grids and tori that is the true figure.
 */
export function diameterOf(graph: Graph): { diameter: number; exact: boolean } {
  const exact = graph.size * (graph.size + 2 * graph.edgeCount) <= EXACT_WORK;
  const parts = components(graph);
  const sources = new Uint32Array(parts.count);
  parts.of.forEach((part, v) => {
    sources[part] = v;
  });
  let diameter = 0;
  for (let search = 0; search < (exact ? graph.size : SWEEPS); search++) {
    const hops = hopCounts(graph, exact ? [search] : sources);
    for (let v = 0; v < graph.size; v++) {
      diameter = Math.max(diameter, hops[v]);
      if (hops[v] > hops[sources[parts.of[v]]]) sources[parts.of[v]] = v;
    }
  }
  return { diameter, exact };
}
