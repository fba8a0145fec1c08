import type { Program } from "../apps/program.ts";
import { Checker } from "./checker.ts";
import { openTrace } from "./file.ts";
import type { DiffReport } from "./report.ts";

/** Checks a recorded trace, up to its first divergence or about `steps` steps. */
export async function checkTraceFile(
  file: string,
  steps: number = Number.POSITIVE_INFINITY,
  programFor?: (name: string) => Promise<Program | undefined>,
): Promise<DiffReport> {
  const { header, events } = await openTrace(file);
  const checker = new Checker(
    header,
    undefined,
    header.app && (await programFor?.(header.app.name)),
  );
  for await (const event of events) {
    checker.take(event);
    if (event.type !== "sync") continue;
    const report = checker.report();
    if (report.divergence || report.steps >= steps) return report;
  }
  // A trace that was cut short has left records waiting.
  checker.take({ type: "end", t: 0 });
  return checker.report();
}
