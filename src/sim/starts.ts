/** The configurations that a run can begin from. */
import { FRESH, MAX_HEIGHT, type Node, SELF, STATES } from "../protocol/node.ts";
import { below, pick, type Random } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import type { NodeAt } from "./configuration.ts";

/** Heights drawn only from the whole range would almost never be close enough to look right. */
const HEIGHT_BOUNDS = [4, 16, 256, MAX_HEIGHT + 1];

/** Any value that a node can hold, with a pointer at self, a live port or one dead port. */
export function corruptNode(random: Random, degree: number): Node {
  return {
    state: pick(random, STATES),
    slope: below(random, 3),
    closed: below(random, 2) === 1,
    pointer: SELF + below(random, degree + 2),
    height: below(random, pick(random, HEIGHT_BOUNDS)),
  };
}

/** Each gives a function to be asked once for each node, in rising order. */
export const STARTS = {
  fresh: (): NodeAt => () => FRESH,
  random:
    (graph: Graph, random: Random): NodeAt =>
    (v) =>
      corruptNode(random, graph.degree(v)),
};

export type StartName = keyof typeof STARTS;
