import { RigError } from "../../src/errors.ts";
import { describeReport } from "../../src/trace/report.ts";
import { startDiff } from "../diff/live.ts";
import { AppError } from "../observe/blame.ts";
import { runScenario } from "../scenarios/run.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import type { Session } from "../session.ts";
import { hasTraffic, Traffic } from "./traffic.ts";

/** Shrinking keeps to one kind, so that it does not wander off to another bug. */
export type FailureKind =
  "diverged" | "unstable" | "inconclusive" | "silent" | "threw" | "hung" | "mail";

export interface Failure {
  readonly kind: FailureKind;
  readonly reasons: readonly string[];
}

export interface Outcome {
  readonly failure?: Failure;
  /** Whether every expectation held, whatever the diff found. */
  readonly recovered: boolean;
  /** Whether the rig could not do one of the faults. That is inconclusive, never a pass. */
  readonly skipped?: boolean;
  /** From the last fault to the last change. */
  readonly recoveryMs?: number;
  /** Activations that the diff checked. */
  readonly steps: number;
  readonly faults: number;
}

/** Has the traffic blow from the first fault to the last, or to the pause after it. */
function pacing(traffic: Traffic, { steps }: Scenario): () => void {
  let done = 0;
  return () => {
    const next = steps[++done];
    traffic.blowing = next !== undefined && !("expect" in next);
  };
}

async function judged(
  session: Session,
  scenario: Scenario,
  seed: string,
  traffic: Traffic | undefined,
): Promise<Outcome> {
  const diff = await startDiff(session, { seed });
  const result = await runScenario(session, scenario, {
    seed,
    onStep: traffic && pacing(traffic, scenario),
  });
  const report = await diff.finish();
  const reasons = [
    ...(result.failure === undefined ? [] : [result.failure]),
    ...(result.skipped === undefined ? [] : [`skipped at ${result.skipped}`]),
    ...(report.verdict === "match" ? [] : describeReport(report)),
  ];
  let kind: FailureKind = result.failure === undefined ? "inconclusive" : "unstable";
  // Links and steps that never came are what the failed expectation has found already.
  const stalled =
    kind === "unstable" && ["link", "progress"].includes(report.divergence?.kind ?? "");
  if (report.verdict === "diverged" && !stalled) kind = "diverged";
  const mishaps = (result.ok ? await traffic?.verdict() : traffic?.found) ?? [];
  if (mishaps.length > 0 && kind !== "diverged") kind = "mail";
  reasons.push(...mishaps);
  // An app that throws gives zeros, which the reference may not.
  if (result.threw) kind = "threw";
  return {
    failure: reasons.length > 0 ? { kind, reasons } : undefined,
    recovered: result.ok,
    skipped: result.skipped !== undefined,
    recoveryMs: result.ok ? result.recoveryMs.at(-1) : undefined,
    steps: report.steps,
    faults: result.log.filter(({ step }) => "fault" in step).length,
  };
}

/** Runs a scenario on started boards with the diff on, as `slopenet test --diff` does. */
export async function trial(session: Session, scenario: Scenario, seed: string): Promise<Outcome> {
  const traffic = hasTraffic(session) ? new Traffic(session, seed) : undefined;
  try {
    return await session.blaming(() => judged(session, scenario, seed, traffic));
  } catch (error) {
    // Boards that are kept would start the next campaign hung, so there the run ends.
    const appHung = error instanceof AppError && session.bench.blank;
    // A virtual board has no cable to come loose: if it stops answering, its firmware is at fault.
    const firmwareHung =
      error instanceof RigError &&
      session.bench.can.repeat &&
      session.boards.every(({ hooks }) => hooks);
    if (!appHung && !firmwareHung) throw error;
    const failure: Failure = {
      kind: appHung ? "hung" : "silent",
      reasons: error.message.split("\n"),
    };
    return { failure, recovered: false, steps: 0, faults: 0 };
  } finally {
    traffic?.stop();
  }
}
