/** Safe and legal pointers, edges and nodes (paper, Figure 2 and section 4.1). */
import { isOver, isRoot, letter, type Node, RANK, type View, viewOf } from "./node.ts";

/** States whose pointer must go down the slope. */
function mustPointDown(x: View): boolean {
  return "ABC".includes(letter(x)) || x.state === "D0" || x.state === "E2" || x.state === "F1";
}

/** The paper's `Up`: F counts as slightly lower than its slope. */
function isOverOrAfloat(x: View, y: View): boolean {
  return isOver(x, y) || (x.slope === y.slope && letter(y) === "F" && letter(x) !== "F");
}

/** The paper's `fwd`. A root has the rank of its state here; rank 0 belongs to the Interface. */
function isForward(x: View, y: View): boolean {
  const from = RANK[x.state];
  const to = RANK[y.state];
  if (from !== to) return from > to;
  return from % 2 === 0 ? isOver(y, x) : isOverOrAfloat(x, y);
}

/** Whether x may point at y. */
export function isSafePointer(x: View, y: View): boolean {
  return (!mustPointDown(x) || isOver(x, y)) && isForward(x, y);
}

function hasSafePointers(x: View, y: View): boolean {
  return (x.pointer !== "me" || isSafePointer(x, y)) && (y.pointer !== "me" || isSafePointer(y, x));
}

/** Pairs that are unsafe however they lie. */
function clashes(x: View, y: View): boolean {
  return (letter(x) === "B" && y.state === "D0") || (x.state === "B0" && letter(y) === "D");
}

/** The columns of Figure 2's right-hand table. */
function mayNotBeOver(upper: View, lower: View): boolean {
  const high = upper.state;
  const low = lower.state;
  return (
    (high !== "F0" && letter(lower) === "F") ||
    (letter(upper) === "D" && letter(lower) === "B") ||
    ("CE".includes(letter(upper)) && "ABD".includes(letter(lower))) ||
    ((high === "C0" || high === "E1" || high === "E2") && low === "C1") ||
    (high === "E0" && letter(lower) === "C") ||
    isRoot(upper)
  );
}

/** x and y are the two ends of one edge, each as the other sees it. */
export function isSafeEdge(x: View, y: View): boolean {
  return (
    hasSafePointers(x, y) &&
    !clashes(x, y) &&
    !clashes(y, x) &&
    !(isOver(x, y) && mayNotBeOver(x, y)) &&
    !(isOver(y, x) && mayNotBeOver(y, x))
  );
}

/** What a crash can leave behind on an edge that goes up from `lower`. */
function isAftermath(upper: View, lower: View): boolean {
  return isOver(upper, lower) && (isRoot(upper) || lower.state === "A");
}

export function isLegalEdge(x: View, y: View): boolean {
  return (
    isSafeEdge(x, y) ||
    (hasSafePointers(x, y) && ((isRoot(x) && isRoot(y)) || isAftermath(x, y) || isAftermath(y, x)))
  );
}

function hasProperPointer(node: Node, degree: number): boolean {
  if (isRoot(node)) return "ABC".includes(letter(node)) || node.state === "D0";
  return node.pointer < degree;
}

export function isSafe(node: Node, neighbours: readonly View[]): boolean {
  return (
    hasProperPointer(node, neighbours.length) &&
    neighbours.every((w, port) => isSafeEdge(viewOf(node, port), w))
  );
}

export function isLegal(node: Node, neighbours: readonly View[]): boolean {
  return (
    hasProperPointer(node, neighbours.length) &&
    neighbours.every((w, port) => isLegalEdge(viewOf(node, port), w))
  );
}
