/** One run, from the choices that a user makes. */
import { existsSync } from "node:fs";
import { InputError } from "../errors.ts";
import { seeded } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import type { TimedChange } from "./changes.ts";
import { type EngineName, LARGE_GRAPH, type SchedulerName } from "./choices.ts";
import type { NodeAt } from "./configuration.ts";
import { simulateFast } from "./fast/engine.ts";
import { readInput } from "./input.ts";
import { anySetup, seededSetup } from "./setup.ts";
import { simulate } from "./simulate.ts";
import type { Observer, Run } from "./simulation.ts";
import { parseStart } from "./start-file.ts";
import type { StartName } from "./starts.ts";
import { churn, parseChanges } from "./timetable.ts";

export interface Experiment {
  readonly seed: string;
  /** `fresh`, `random` or a file. */
  readonly start: string;
  readonly scheduler: SchedulerName;
  readonly coinBias: number;
  readonly maxRounds: number;
  readonly engine?: EngineName;
  /** A file. */
  readonly changes?: string;
  readonly churn?: number;
  readonly churnEvery?: number;
}

export function startOf(graph: Graph, start: string): StartName | NodeAt {
  if (start === "fresh" || start === "random") return start;
  if (existsSync(start)) return readInput(start, (text) => parseStart(text, graph));
  throw new InputError(`${start}: no such start or file. Give fresh, random or a JSON file.`);
}

export function changesOf(graph: Graph, experiment: Experiment): TimedChange[] {
  const { changes: file, seed, churn: count = 0, churnEvery = 1, maxRounds } = experiment;
  const changes =
    file === undefined
      ? churn(graph, seeded(seed, "churn"), count, churnEvery)
      : readInput(file, (text) => parseChanges(text, graph));
  const last = changes.at(-1)?.round ?? 0;
  if (last <= maxRounds) return changes;
  throw new InputError(`The last change comes after round ${last}. Raise --max-rounds.`);
}

/** `graph` in the result is the one that the changes left. */
export function runExperiment(
  graph: Graph,
  experiment: Experiment,
  observers: readonly Observer[] = [],
): Run & { readonly graph: Graph; readonly engine: EngineName } {
  const { seed, scheduler, coinBias, maxRounds, engine } = experiment;
  const start = startOf(graph, experiment.start);
  const changes = changesOf(graph, experiment);
  const wantsFast = engine ? engine === "fast" : graph.size >= LARGE_GRAPH;
  if (wantsFast && scheduler !== "greedy" && observers.length === 0) {
    const setup = seededSetup(graph, seed, start, scheduler, coinBias);
    return { ...simulateFast(graph, setup, maxRounds, changes), engine: "fast" };
  }
  if (engine === "fast") {
    throw new InputError(
      "--scheduler greedy, --app, --record and --monitor look at every turn. Use --engine reference.",
    );
  }
  const setup = anySetup(graph, seed, start, scheduler, coinBias);
  return { ...simulate(graph, setup, maxRounds, { observers, changes }), engine: "reference" };
}
