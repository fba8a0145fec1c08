/** One run of a sweep. This is what a worker thread executes. */
import { diameterOf } from "../sim/diameter.ts";
import { type Experiment, runExperiment } from "../sim/experiment.ts";
import type { Graph } from "../topology/graph.ts";
import { loadTopology } from "../topology/load.ts";

export interface Trial extends Experiment {
  readonly topology: string;
}

export interface Row {
  readonly topology: string;
  readonly seed: string;
  readonly start: string;
  readonly scheduler: string;
  readonly coinBias: number;
  readonly nodes: number;
  readonly edges: number;
  readonly diameter: number;
  /** If not, `diameter` is a lower bound. */
  readonly diameterExact: boolean;
  readonly stable: boolean;
  readonly rounds: number;
  readonly activations: number;
}

/** Trials come in order of topology, so the last graph is the one worth keeping. */
let last: { topology: string; graph: Graph; diameter: number; exact: boolean } | undefined;

export default async function runTrial(trial: Trial): Promise<Row> {
  const { topology, seed, start, scheduler, coinBias } = trial;
  if (last?.topology !== topology || /^\s*random:/i.test(topology)) {
    const { graph } = await loadTopology(topology, seed);
    last = { topology, graph, ...diameterOf(graph) };
  }
  const { graph, diameter, exact } = last;
  const engine = scheduler === "greedy" ? "reference" : "fast";
  const { stable, rounds, activations } = runExperiment(graph, { ...trial, engine });
  const shape = { nodes: graph.size, edges: graph.edgeCount, diameter, diameterExact: exact };
  return { topology, seed, start, scheduler, coinBias, ...shape, stable, rounds, activations };
}
