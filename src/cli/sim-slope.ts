/** `slopenet sim --slope`. */
import { Option } from "commander";
import { SLOPES, type SlopeName } from "../constant/choices.ts";
import type { VariantRun } from "../constant/experiment.ts";
import { InputError } from "../errors.ts";
import type { Experiment } from "../sim/experiment.ts";
import { counted } from "../text.ts";
import type { Graph } from "../topology/graph.ts";

/** These follow the main protocol's turns, heights included. */
const NEED_HEIGHTS = ["app", "input", "monitor", "record"] as const;

export interface SimSlopeOptions
  extends Experiment,
    Partial<Record<(typeof NEED_HEIGHTS)[number], unknown>> {
  readonly slope: SlopeName;
}

export function slopeOption(): Option {
  return new Option("--slope <name>", "which Slope Initiation runs; only log stores a height")
    .choices(SLOPES)
    .default("log");
}

/** The run, unless it is the main protocol's. */
export async function variantRun(
  graph: Graph,
  options: SimSlopeOptions,
): Promise<VariantRun | undefined> {
  const { slope, engine } = options;
  if (slope === "log") return undefined;
  const clash = engine === "fast" ? "engine fast" : NEED_HEIGHTS.find((key) => options[key]);
  if (clash) {
    throw new InputError(`--${clash} works only with --slope log, not with --slope ${slope}.`);
  }
  const { runVariant } = await import("../constant/experiment.ts");
  return runVariant(graph, slope, options);
}

/** What such a run adds to the summary. */
export function describeVariant(run: VariantRun): string[] {
  const { bitsPerNode, pointersPerNode, electedRound, rounds } = run;
  const memory = `A node holds ${counted(bitsPerNode, "bit")} and ${counted(pointersPerNode, "pointer")}.`;
  if (electedRound === null || electedRound === rounds) return ["", memory];
  return ["", memory, `Leaders and heights were final after ${counted(electedRound, "round")}.`];
}
