/** The Interface: what Leader Election and Slope Initiation may do to a node (paper, section 2.3). */
import { isCrash, isOver, isRoot, letter, type Node, RANK, type View } from "./node.ts";

/** A node's face is all that Slope Initiation knows of Leader Election. */
export function sameFace(a: Node, b: Node): boolean {
  return (
    a.slope === b.slope &&
    (letter(a) === "F") === (letter(b) === "F") &&
    (isRoot(a) ? 0 : RANK[a.state]) === (isRoot(b) ? 0 : RANK[b.state])
  );
}

/** Leader Election may change the face of a free node only, and must then close it. */
export function isFree(node: Node, neighbours: readonly View[]): boolean {
  return !node.closed && !neighbours.some((w) => isCrash(w) || (isRoot(w) && isOver(w, node)));
}

/** Such a node is crashed by Leader Election, and Slope Initiation may not open it. */
export function isRootOverNonRoot(node: Node, neighbours: readonly View[]): boolean {
  return isRoot(node) && neighbours.some((w) => !isRoot(w) && isOver(node, w));
}

/** Slope Initiation may lower the slope of a crash unless it is under a non-root. */
export function mayLower(node: Node, neighbours: readonly View[]): boolean {
  return !neighbours.some((w) => !isRoot(w) && isOver(w, node));
}
