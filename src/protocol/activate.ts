import { leaderElection } from "./election.ts";
import { type Coin, MAX_HEIGHT, type Node, type View } from "./node.ts";
import type { Outcome } from "./rule.ts";
import { slopeInitiation } from "./slope.ts";

/**
 * One atomic action of one node: Leader Election, then Slope Initiation.
 *
 * @param neighbours in port order
 * @param coin called at most once, by a root in B0
 * @param maxHeight the height cap; MAX_HEIGHT unless given
 */
export function activate(
  node: Node,
  neighbours: readonly View[],
  coin: Coin,
  maxHeight?: number,
): Outcome {
  const elected = leaderElection(node, neighbours, coin);
  const sloped = slopeInitiation(elected.node, neighbours, maxHeight ?? MAX_HEIGHT);
  return { node: sloped.node, rules: elected.rules.concat(sloped.rules) };
}
