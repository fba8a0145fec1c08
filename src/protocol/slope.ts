/** Slope Initiation in logarithmic space (paper, Figure 1). */
import { isRootOverNonRoot, mayLower } from "./interface.ts";
import { changed, crash, isCrash, isOver, isRoot, type Node, sameNode, type View } from "./node.ts";
import type { Outcome, Rule } from "./rule.ts";

/** The paper's `*h`: the height, caught up with any floating that the slope has done since. */
export function updatedHeight(x: Node | View): number {
  return isCrash(x) ? x.height : x.height + ((x.slope + 3 - (x.height % 3)) % 3);
}

function mustZero(node: Node, h: number, neighbours: readonly View[]): boolean {
  if (isRoot(node)) return h > 0 && !neighbours.some((w) => isRoot(w) && updatedHeight(w) < h);
  return neighbours.some(
    (w) => (isRoot(w) && updatedHeight(w) > h) || (updatedHeight(w) === h && isOver(node, w)),
  );
}

function mayOpen(node: Node, neighbours: readonly View[]): boolean {
  return (
    node.slope === node.height % 3 &&
    neighbours.every(
      (w) => w.slope === updatedHeight(w) % 3 && Math.abs(updatedHeight(w) - node.height) <= 1,
    ) &&
    !isRootOverNonRoot(node, neighbours)
  );
}

/** `maxHeight` is lowered only to make a state space small enough to explore. */
export function slopeInitiation(
  start: Node,
  neighbours: readonly View[],
  maxHeight: number,
): Outcome {
  const rules: Rule[] = [];
  let node = start;
  let h = updatedHeight(node);

  if (h > maxHeight || mustZero(node, h, neighbours)) {
    node = crash(node);
    h = 0;
    rules.push("Zero");
  }

  const least = neighbours.reduce((low, w) => Math.min(low, updatedHeight(w)), h);
  if (least < h - 1) {
    node = crash(node);
    h = least + 1;
    rules.push("Shorten");
  }

  const unmatched = node;
  node = changed(node, { height: h });
  while (node.slope !== h % 3 && mayLower(node, neighbours)) {
    node = changed(node, { slope: (node.slope + 2) % 3 });
  }
  if (!sameNode(node, unmatched)) rules.push("Match");

  if (node.closed && mayOpen(node, neighbours)) {
    node = changed(node, { closed: false });
    rules.push("Open");
  }
  return { node, rules };
}
