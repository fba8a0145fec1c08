import { InputError } from "../../src/errors.ts";
import type { Rig } from "../rig/rig.ts";
import { refuse, rigProblems } from "./check.ts";
import type { ScenarioFile } from "./parse.ts";

/** Scenarios that run one after another on the same boards. */
export interface Batch {
  readonly rig: string;
  readonly seed: string;
  readonly files: ScenarioFile[];
}

/** The user's rig and seed come before a scenario's own. A scenario whose own seed is used runs alone, as it was found. */
export function planBatches(
  files: readonly ScenarioFile[],
  given: { readonly rig?: string; readonly seed?: string },
  drawnSeed: string,
): Batch[] {
  const batches = new Map<unknown, Batch>();
  for (const found of files) {
    const rig = given.rig ?? found.scenario.rig;
    if (rig === undefined)
      throw new InputError("Say where to run the scenarios, for example with --rig ring:5.");
    const own = given.seed === undefined ? found.scenario.seed : undefined;
    const key = own === undefined ? rig : found;
    const batch = batches.get(key) ?? {
      rig,
      seed: String(own ?? given.seed ?? drawnSeed),
      files: [],
    };
    batch.files.push(found);
    batches.set(key, batch);
  }
  return [...batches.values()];
}

export function requireFit({ files }: Batch, rig: Rig): void {
  for (const { scenario, where } of files) refuse(rigProblems(scenario, rig), where);
}
