/** Recording a run, and playing one back. */
import { InputError } from "../errors.ts";
import { MAX_HEIGHT, sameNode } from "../protocol/node.ts";
import { counted } from "../text.ts";
import type { Graph } from "../topology/graph.ts";
import type { Configuration } from "./configuration.ts";
import type { RecordedRun, Step } from "./run-file.ts";
import type { ReferenceRun } from "./simulate.ts";
import { type Conditions, type Observer, Simulation } from "./simulation.ts";

export interface Loop {
  readonly from: number;
  readonly steps: number;
  /** Whether the loop led back to the configuration that it began in. */
  readonly closes: boolean;
  /** Whether every node acts in it. */
  readonly fair: boolean;
  /** How many are drawn in it. A fair loop with none has stopped the leader's cycle. */
  readonly coins: number;
}

/** Keeps a run file well within the size that can be read back. */
const MAX_STEPS = 5_000_000;

export function recorder(): Observer & { recorded(): RecordedRun } {
  const steps: Step[] = [];
  let opening: { graph: Graph; start: Configuration } | undefined;
  let maxHeight = MAX_HEIGHT;
  return {
    begin(simulation) {
      opening = { graph: simulation.graph, start: [...simulation.nodes] };
      maxHeight = simulation.maxHeight;
    },
    turn(_, { v, coin }) {
      if (steps.push([v, coin ?? 0]) <= MAX_STEPS) return;
      throw new InputError(
        `A run file holds up to ${counted(MAX_STEPS, "step")}. Lower --max-rounds, or repeat the run by its seed.`,
      );
    },
    change: (_, change) => steps.push(change),
    recorded() {
      if (!opening) throw new Error("No run has begun.");
      return { ...opening, maxHeight, steps };
    },
  };
}

/** Takes every step once. A loop is checked rather than repeated. */
export function replay(
  { graph, start, maxHeight, steps, loopFrom }: RecordedRun,
  conditions: Conditions = {},
): ReferenceRun & { readonly loop?: Loop } {
  const simulation = new Simulation(graph, start, { ...conditions, maxHeight });
  let coins = 0;
  const play = (step: Step): void => {
    if ("change" in step) simulation.change(step);
    else
      simulation.step(step[0], () => {
        coins++;
        return step[1];
      });
  };
  steps.slice(0, loopFrom).forEach(play);
  if (loopFrom === undefined) return simulation.outcome();
  const entry = [...simulation.nodes];
  const body = steps.slice(loopFrom);
  coins = 0;
  body.forEach(play);
  const actors = new Set(body.flatMap((step) => ("change" in step ? [] : [step[0]])));
  const loop = {
    from: loopFrom,
    steps: body.length,
    closes: entry.every((node, v) => sameNode(node, simulation.nodes[v])),
    fair: actors.size === entry.length,
    coins,
  };
  return { ...simulation.outcome(), loop };
}
