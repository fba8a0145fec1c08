/** Taking one step of an update on many boards. */
import { RigError } from "../../src/errors.ts";
import type { Target } from "./target.ts";

/** An update cannot go on. It says what is wrong with each board that is to blame. */
export class Setback extends Error {
  constructor(readonly problems: ReadonlyMap<number, string>) {
    super("the update failed");
  }
}

/** @throws Setback once all have ended, if any failed */
export async function onAll<T>(
  targets: readonly Target[],
  job: (target: Target) => Promise<T>,
): Promise<T[]> {
  const problems = new Map<number, string>();
  const values = (await Promise.allSettled(targets.map(job))).flatMap((outcome, index) => {
    if (outcome.status === "fulfilled") return [outcome.value];
    if (!(outcome.reason instanceof RigError)) throw outcome.reason;
    problems.set(targets[index].board, outcome.reason.message);
    return [];
  });
  if (problems.size > 0) throw new Setback(problems);
  return values;
}

/** For a job that restarts a board, which for a moment relays nothing. */
export async function farthestFirst(
  targets: readonly Target[],
  job: (target: Target) => Promise<unknown>,
): Promise<void> {
  const depths = targets.map(({ depth }) => depth);
  for (const depth of [...new Set(depths)].sort((a, b) => b - a))
    await onAll(
      targets.filter((_, index) => depths[index] === depth),
      job,
    );
}

/** What a board answers, or nothing if it does not. */
export function ifAnswered<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error: unknown) => {
    if (error instanceof RigError) return undefined;
    throw error;
  });
}
