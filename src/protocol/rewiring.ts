/**
 * Not in the paper. Any state is a valid start, so a node whose wiring changes may choose one that
 * spares the leader.
 */
import { changed, FRESH, isOver, MAX_HEIGHT, type Node, type View } from "./node.ts";
import { isSafe } from "./safety.ts";

/** How a newcomer starts: afloat just above its lowest neighbour if that fits, else as a root. */
export function joining(neighbours: readonly View[]): Node {
  const heights = neighbours.map((w) => w.height);
  const height = heights.reduce((low, h) => Math.min(low, h), MAX_HEIGHT) + 1;
  if (height > MAX_HEIGHT || heights.some((h) => h > height)) return FRESH;
  return {
    state: "F0",
    slope: height % 3,
    closed: false,
    pointer: heights.indexOf(height - 1),
    height,
  };
}

/**
 * A node that lost the wire it pointed along points down another, if that is safe. One that has
 * already answered its old parent's wave may be ahead of the new one, and then steps back to B0.
 */
export function repointed(node: Node, neighbours: readonly View[]): Node {
  if (node.pointer < neighbours.length) return node;
  for (const state of [node.state, "B0"] as const) {
    const pointer = neighbours.findIndex(
      (w, port) => isOver(node, w) && isSafe(changed(node, { state, pointer: port }), neighbours),
    );
    if (pointer >= 0) return changed(node, { state, pointer });
  }
  return node;
}
