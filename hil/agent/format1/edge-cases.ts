/** Every state against every kind of neighbour, which a running rig would take very long to come upon. */
import { decodeView, encodeNode, encodeView } from "../../../firmware/format/words.ts";
import { type Node, SELF, STATES, type View, viewOf } from "../../../src/protocol/node.ts";
import { isLegal, isLegalEdge, isSafe, isSafeEdge } from "../../../src/protocol/safety.ts";
import { below, pick, type Random } from "../../../src/random.ts";
import type { KernelCase } from "../agent.ts";
import { randomNeighbourhood } from "./neighbourhoods.ts";

/** The 117 kinds of neighbour that a node at this height can have: under it, level with it and over it. */
function neighboursAt(height: number): View[] {
  return [height === 0 ? 2 : height - 1, height, height + 1].flatMap((its) =>
    STATES.flatMap((state) =>
      (["self", "me", "other"] as const).map((pointer) => {
        // A higher root would crash a non-root whatever else held, so that one is a crash, and no higher.
        const closed = pointer === "self" && its > height && height > 0;
        return { state, slope: its % 3, closed, pointer, height: closed ? height : its };
      }),
    ),
  );
}

/**
 * Each neighbour is met by a root, by a node that points at it, and by one that points safely elsewhere.
 * A safe pointer is tried with each end closed. A safe neighbour is met again beside an edge that is only
 * legal, since only an unsafe node asks what is legal.
 */
export function edgeCases(random: Random): KernelCase[] {
  const caseOf = (node: Node, neighbours: View[]): KernelCase => ({
    word: encodeNode(node),
    views: Int32Array.from(neighbours, encodeView),
    live: (1 << neighbours.length) - 1,
    coin: pick<0 | 1>(random, [0, 1]),
  });
  const wellFormed = STATES.flatMap((state) => {
    const root: Node = { state, slope: 0, closed: false, pointer: SELF, height: 0 };
    const height = 1 + below(random, 3);
    const node: Node = { ...root, slope: height % 3, pointer: 0, height };
    const neighbours = neighboursAt(height);
    const parents = neighbours.filter((view) => isSafeEdge(viewOf(node, 0), view));
    const footings = parents.filter((view) => view.height < height);
    const parent = (): View => pick(random, footings.length > 0 ? footings : parents);
    const end = viewOf(node, 1);
    const onlyLegal = neighbours.filter((view) => isLegalEdge(end, view) && !isSafeEdge(end, view));
    return [
      ...(isSafe(root, []) ? neighboursAt(0).map((view) => caseOf(root, [view])) : []),
      // Whether a pointer is safe does not depend on the neighbour's own, so one crash for each will do.
      ...neighbours
        .filter((view) => view.pointer === "other" || isLegal(node, [view]))
        .map((view) => caseOf(node, [view])),
      ...parents.flatMap((view) => [
        caseOf({ ...node, closed: true }, [view]),
        caseOf(node, [{ ...view, closed: true }]),
      ]),
      ...neighbours.map((view) => caseOf(node, [parent(), view])),
      ...neighbours
        .filter((view) => isSafeEdge(end, view))
        .map((view) => caseOf(node, [parent(), view, pick(random, onlyLegal)])),
    ];
  });
  return [...wellFormed, ...malformedViews()];
}

/** A byte that is no state stands for a crash, above which a closed node opens. Only corrupt memory holds one. */
function malformedViews(): KernelCase[] {
  const word = encodeNode({ state: "F0", slope: 1, closed: true, pointer: 0, height: 1 });
  return Array.from({ length: 256 }, (_, byte) => byte)
    .filter((byte) => encodeView(decodeView(byte)) !== byte)
    .map((byte) => ({ word, views: Int32Array.of(byte), live: 1, coin: 0 }));
}

export function kernelCases(random: Random, drawn: number): KernelCase[] {
  return [
    ...edgeCases(random),
    ...Array.from({ length: drawn }, () => randomNeighbourhood(random)),
  ];
}
