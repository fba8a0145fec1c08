/** Breadth-first searches. */
import type { Graph } from "./graph.ts";

export const UNREACHED = -1;

export interface Components {
  readonly count: number;
  /** Each node's component. They are numbered in the order of their first nodes. */
  readonly of: Int32Array;
}

/** Marks all that the first `queued` nodes of `queue` reach, adding `step` to the mark each hop. */
function spread(
  graph: Graph,
  marks: Int32Array,
  queue: Uint32Array,
  queued: number,
  step: number,
): void {
  for (let head = 0, tail = queued; head < tail; head++) {
    const node = queue[head];
    for (let port = 0; port < graph.degree(node); port++) {
      const next = graph.neighbour(node, port);
      if (marks[next] !== UNREACHED) continue;
      marks[next] = marks[node] + step;
      queue[tail++] = next;
    }
  }
}

export function components(graph: Graph): Components {
  const of = new Int32Array(graph.size).fill(UNREACHED);
  const queue = new Uint32Array(graph.size);
  let count = 0;
  for (let node = 0; node < graph.size; node++) {
    if (of[node] !== UNREACHED) continue;
    of[node] = count++;
    queue[0] = node;
    spread(graph, of, queue, 1, 0);
  }
  return { count, of };
}

/** Each node's distance from the nearest of `sources`, or UNREACHED. */
export function hopCounts(graph: Graph, sources: Iterable<number>): Int32Array {
  const hops = new Int32Array(graph.size).fill(UNREACHED);
  const queue = new Uint32Array(graph.size);
  let queued = 0;
  for (const source of sources) {
    if (hops[source] === UNREACHED) queue[queued++] = source;
    hops[source] = 0;
  }
  spread(graph, hops, queue, queued, 1);
  return hops;
}
