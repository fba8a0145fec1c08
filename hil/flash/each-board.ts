import { RigError } from "../../src/errors.ts";
import type { BoardConsole } from "../console/board-console.ts";

/** Works on all boards at once. A board's failure is its result, and stops no other. */
export async function onEachBoard<T>(
  consoles: readonly BoardConsole[],
  job: (console: BoardConsole) => Promise<T>,
): Promise<(T | RigError)[]> {
  const outcomes = await Promise.allSettled(consoles.map(job));
  return outcomes.map((outcome) => {
    if (outcome.status === "fulfilled") return outcome.value;
    if (outcome.reason instanceof RigError) return outcome.reason;
    throw outcome.reason;
  });
}
