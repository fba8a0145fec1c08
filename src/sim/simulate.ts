/** Drives the reference engine round by round. */
import type { Graph } from "../topology/graph.ts";
import type { TimedChange } from "./changes.ts";
import { configurationOf } from "./configuration.ts";
import type { Setup } from "./setup.ts";
import { type Conditions, Simulation } from "./simulation.ts";

export type ReferenceRun = ReturnType<Simulation["outcome"]>;

export interface Extras extends Conditions {
  /** In order of their rounds. */
  readonly changes?: readonly TimedChange[];
}

export function runRound(simulation: Simulation, { scheduler, coin }: Setup): void {
  const round = simulation.rounds;
  for (const v of scheduler(simulation.graph, simulation.nodes)) {
    simulation.step(v, coin);
    if (simulation.rounds > round) return;
  }
  throw new Error("The scheduler is unfair: its round left a node out.");
}

/** Runs whole rounds until one ends stable with no change to come, or `maxRounds` have ended. */
export function simulate(
  graph: Graph,
  setup: Setup,
  maxRounds: number,
  extras: Extras = {},
): ReferenceRun {
  const simulation = new Simulation(graph, configurationOf(graph, setup.start), extras);
  const { changes = [] } = extras;
  for (let made = 0; ; runRound(simulation, setup)) {
    while (changes[made]?.round <= simulation.rounds) simulation.change(changes[made++]);
    const done = made === changes.length && simulation.isStable();
    if (done || simulation.rounds >= maxRounds) return simulation.outcome();
  }
}
