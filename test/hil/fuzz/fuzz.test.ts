import { expect, test } from "vitest";
import { Arena } from "../../../hil/fuzz/arena.ts";
import { fuzz } from "../../../hil/fuzz/fuzz.ts";
import { trial } from "../../../hil/fuzz/trial.ts";
import { Session } from "../../../hil/session.ts";
import { WHOLE } from "../../../src/shard.ts";
import { scratchFolder } from "../../support/cli.ts";
import { electedRig } from "../../support/rigs.ts";
import { deafAfterCorruption, firmwareWith } from "./broken.ts";
import { targetOf, virtualTarget } from "./rigs.ts";

async function results(targets, options) {
  const byRun = {};
  const onResult = (run, result) => Object.assign(byRun, { [run]: result });
  const usual = { seed: "1", shard: WHOLE, out: scratchFolder(), shrink: 0, onResult };
  return { ...(await fuzz(targets, { ...usual, ...options })), byRun };
}

test("the benchmark's first campaigns all recover, with no divergence", async () => {
  const { tally, findings } = await results(targetOf, { runs: 12 });
  expect(findings).toEqual([]);
  expect(tally.recovered).toBe(12);
  expect(tally.steps).toBeGreaterThan(3000);
});

test("a run is the same in whichever shard it falls", async () => {
  const target = virtualTarget("ring:3");
  const whole = await results(() => target, { runs: 2 });
  const part = await results(() => target, { runs: 2, shard: { index: 2, count: 2 } });
  expect(part.byRun).toEqual({ 2: whole.byRun[2] });
  expect(whole.byRun[1].moves).not.toEqual(whole.byRun[2].moves);
});

test("boards that recover still fail if they diverge", async () => {
  const firmware = await firmwareWith("kernel.ts", "States.C0 << coin", "States.C0 << (1 - coin)");
  const target = virtualTarget("line:2", { firmware });
  const { tally, findings } = await results(() => target, { runs: 1, shrink: 20 });
  expect(tally).toMatchObject({ recovered: 1, failed: 1, diverged: 1 });
  expect(findings).toMatchObject([{ kind: "diverged", steps: 2 }]);
});

/** Running boards that outlive their sessions and have no power switch, as on a desk. */
async function deskRig(options) {
  const { session } = await electedRig("ring:3", options);
  await Promise.all(session.boards.map((board) => board.console.close()));
  let opened = 0;
  const open = async () => ({
    ...session.bench,
    blank: false,
    runId: `desk${opened++}_`,
    powerSwitch: () => undefined,
    close: async () => {},
  });
  return { open, opened: () => opened };
}

test("a rig that was already running is opened once, for all campaigns", async () => {
  const { open, opened } = await deskRig();
  const arena = new Arena(open);
  const { tally, findings } = await results(() => ({ arena, named: { rig: "desk" } }), { runs: 4 });
  await arena.close();
  expect([findings, tally.recovered, opened()]).toEqual([[], 4, 1]);
});

test("reused boards that one job left stuck do not fail the next", async () => {
  const arena = new Arena((await deskRig({ firmware: await deafAfterCorruption() })).open);
  const recovers = async (...faults) => {
    const scenario = { name: "job", steps: [...faults, { expect: "stable" }] };
    return (await arena.use("1", (session) => trial(session, scenario, "1"))).recovered;
  };
  expect(await recovers({ fault: "corrupt", board: "all", seed: 1 })).toBe(false);
  expect(await recovers()).toBe(true);
  await arena.close();
});

test("an interruption in a storm leaves no board faulted", async () => {
  const { open } = await deskRig();
  const controller = new AbortController();
  const arena = new Arena(open, {}, controller.signal);
  const steps = [
    { fault: "cut", wire: "all" },
    { fault: "power-off", board: ["1"] },
    { wait: "1h" },
  ];
  const interrupted = arena.use("1", (session) => {
    session.onPicture = ({ leaders }) => leaders.length > 1 && controller.abort(new Error("stop"));
    return trial(session, { name: "storm", steps }, "1");
  });
  await expect(interrupted).rejects.toThrow("stop");
  await arena.close();

  const session = new Session(await open());
  await session.start();
  // Well within a lease, whose running out would also end the faults.
  const { sightings } = await session.watch(500);
  expect(sightings.map(({ live }) => live.toString(2).replaceAll("0", ""))).toEqual([
    "11",
    "11",
    "11",
  ]);
  await session.close();
});
