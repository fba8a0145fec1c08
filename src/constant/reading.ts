/** What an observer reads off a slope, where no node holds a height. */
import { changed, isRoot, type Node } from "../protocol/node.ts";
import type { Configuration } from "../sim/configuration.ts";
import { isStable } from "../sim/stability.ts";
import type { Graph } from "../topology/graph.ts";
import type { Components } from "../topology/search.ts";
import { rise } from "./gate.ts";

/**
 * Gives each node the slope's rise from the lowest node of its component, along a breadth-first
 * tree. On a right slope the path makes no difference.
 */
export function withHeights(graph: Graph, nodes: Configuration): Node[] {
  const heights: (number | undefined)[] = nodes.map(() => undefined);
  const read = [...nodes];
  for (let first = 0; first < graph.size; first++) {
    if (heights[first] !== undefined) continue;
    heights[first] = 0;
    const queue = [{ v: first, height: 0 }];
    let lowest = 0;
    for (const { v, height } of queue) {
      lowest = Math.min(lowest, height);
      for (const w of graph.neighbours(v)) {
        if (heights[w] !== undefined) continue;
        heights[w] = height + rise(nodes[w].slope, nodes[v].slope);
        queue.push({ v: w, height: heights[w] });
      }
    }
    for (const { v, height } of queue) read[v] = changed(nodes[v], { height: height - lowest });
  }
  return read;
}

/** The main protocol's stability, except that a leader may lie at any slope. */
export function isCentered(graph: Graph, nodes: Configuration, parts: Components): boolean {
  if (nodes.reduce((roots, node) => roots + Number(isRoot(node)), 0) !== parts.count) return false;
  const turned = withHeights(graph, nodes).map((node) => changed(node, { slope: node.height % 3 }));
  return isStable(graph, turned, parts);
}
