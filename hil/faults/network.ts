/** Searches over the wires that are live, in which a board's ports keep their numbers. */
import type { Ends } from "../observe/picture.ts";

export function neighbours(edges: Ends, board: number): number[] {
  return edges[board].flatMap((end) => (end ? [end.board] : []));
}

export function portTo(edges: Ends, board: number, other: number): number {
  return edges[board].findIndex((end) => end?.board === other);
}

export interface Reached {
  readonly hops: number;
  /** The board that it was reached from; none at a source. */
  readonly from?: number;
}

/** Breadth first. The map is in the order of arrival. */
export function reach(
  edges: Ends,
  sources: readonly number[],
  usable: (from: number, to: number) => boolean = () => true,
): Map<number, Reached> {
  const reached = new Map<number, Reached>(sources.map((board) => [board, { hops: 0 }]));
  for (const [from, { hops }] of reached) {
    for (const to of neighbours(edges, from)) {
      if (!reached.has(to) && usable(from, to)) reached.set(to, { hops: hops + 1, from });
    }
  }
  return reached;
}

/** Three or more boards in a loop, through the first of `starts` that lies on one. */
export function findCycle(edges: Ends, starts: readonly number[]): number[] | undefined {
  for (const start of starts) {
    for (const last of neighbours(edges, start)) {
      const reached = reach(edges, [start], (from, to) => from !== start || to !== last);
      if (!reached.has(last)) continue;
      const cycle: number[] = [];
      for (let at: number | undefined = last; at !== undefined; at = reached.get(at)?.from)
        cycle.push(at);
      return cycle;
    }
  }
  return undefined;
}
