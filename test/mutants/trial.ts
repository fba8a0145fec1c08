/** What a user would run to learn whether firmware is sound, on virtual boards. */
import { openBench } from "../../hil/backends/open.ts";
import { driveDiff } from "../../hil/diff/drive.ts";
import { startDiff } from "../../hil/diff/live.ts";
import { loadScenarios } from "../../hil/index.ts";
import { runScenario } from "../../hil/scenarios/run.ts";
import { Session } from "../../hil/session.ts";
import { RigError } from "../../src/errors.ts";

/** Of the boards' time, for one check. Sound firmware needs under a fifth of it. */
const LIMIT_MS = 3_600_000;

const suite = await loadScenarios();

function resultOf({ verdict, divergence, gaps }) {
  if (verdict === "match") return undefined;
  return verdict === "diverged"
    ? { outcome: "caught", by: `diverged: ${divergence.kind}`, detail: divergence.problem }
    : { outcome: "inconclusive", detail: gaps[0] };
}

const diff = (options) => async (session, seed) =>
  resultOf(await driveDiff(session, { seed, faults: true, ...options }));

async function standardSuite(session, seed) {
  const live = await startDiff(session, { seed });
  for (const scenario of suite) {
    const { failure } = await runScenario(session, scenario, { seed });
    if (failure) return { outcome: "caught", by: `failed: ${scenario.name}`, detail: failure };
    if (live.report().divergence) break;
  }
  return resultOf(await live.finish());
}

/** The cheapest come first. `ring:5` is of Picos; the others have boards with three neighbours and a spare port. */
export const CHECKS = [
  { command: "diff ring:5", rig: "ring:5", run: diff({ steps: 2000 }) },
  { command: "test --diff --rig ring:5", rig: "ring:5", run: standardSuite },
  { command: "diff ring:3 --lockstep", rig: "ring:3", run: diff({ steps: 300, lockstep: true }) },
  { command: "test --diff --rig complete:4", rig: "complete:4", run: standardSuite },
  { command: "diff grid:3x2 --steps 6000", rig: "grid:3x2", run: diff({ steps: 6000 }) },
];

async function runCheck({ rig, run }, firmware, seed) {
  const bench = await openBench(rig, { backend: "virtual", seed });
  const limit = new AbortController();
  const session = new Session(bench, limit.signal);
  bench.clock.after(LIMIT_MS, () => limit.abort());
  try {
    await session.start({ firmware });
    return await run(session, seed);
  } catch (error) {
    if (limit.signal.aborted) return { outcome: "timeout", detail: "in the boards' time" };
    if (error instanceof RigError) return { outcome: "silent", detail: error.message };
    return { outcome: "error", detail: String(error) };
  } finally {
    await session.close();
  }
}

/**
 * Stops at the first check that catches the firmware. One that ends with no verdict on it is no catch,
 * so the rest still run.
 */
export async function trial(firmware, seed, checks = CHECKS) {
  let doubt;
  for (const check of checks) {
    const result = await runCheck(check, firmware, seed);
    if (result?.outcome === "caught") return { ...result, command: check.command };
    if (result) doubt ??= { ...result, command: check.command };
  }
  return doubt ?? { outcome: "survived" };
}
