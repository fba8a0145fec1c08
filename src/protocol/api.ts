/** The rules as the package exports them, without the arguments that only the checker needs. */
import { activate as activateCapped } from "./activate.ts";
import type { Node, View } from "./node.ts";

export interface Activation {
  readonly node: Node;
  /** The rules that changed the node, in order. */
  readonly rules: readonly string[];
}

/**
 * One atomic action of one node.
 *
 * @param neighbours in port order
 * @param coin called at most once
 */
export function activate(node: Node, neighbours: readonly View[], coin: () => 0 | 1): Activation {
  return activateCapped(node, neighbours, coin);
}
