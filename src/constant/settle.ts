/** Drives a network round by round. */
import type { TimedChange } from "../sim/changes.ts";
import type { Scheduler } from "../sim/schedulers.ts";
import type { Coins, Network } from "./network.ts";
import { isCentered } from "./reading.ts";

export interface Drive {
  readonly scheduler: Scheduler;
  readonly coins: Coins;
}

export function crashesIn(network: Network<object>): number {
  return network.sites.reduce((sum, { gate }) => sum + gate.crashes, 0);
}

/**
 * Runs until the network is stable with no change to come, or its `rounds` reach `maxRounds`.
 *
 * @param vet called after each change
 * @returns if it is stable, the round since which leaders and heights have been final. The observer
 * needs longer to be sure of that.
 */
export function settle(
  network: Network<object>,
  { scheduler, coins }: Drive,
  maxRounds: number,
  changes: readonly TimedChange[] = [],
  vet?: (change: TimedChange) => void,
): number | undefined {
  let centered: { since: number; crashes: number } | undefined;
  for (let made = 0; ; network.playRound(scheduler(network.graph, network.nodes), coins)) {
    for (; changes[made]?.round <= network.rounds; made++) {
      network.change(changes[made]);
      vet?.(changes[made]);
    }
    if (made === changes.length) {
      // Only a crash can undo a centered slope.
      const crashes = crashesIn(network);
      if (centered?.crashes !== crashes) {
        const { graph, nodes, parts, rounds } = network;
        centered = isCentered(graph, nodes, parts) ? { since: rounds, crashes } : undefined;
      }
      if (centered && network.isStable()) return centered.since;
    }
    if (network.rounds >= maxRounds) return undefined;
  }
}
