/** Boards that hold the very bytes that version 0.1.0 put on them: its loader, and its build of an app. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { loadApp } from "../../../firmware/build/app/load.ts";
import { identify } from "../../../hil/agent/identity.ts";
import { startDiff } from "../../../hil/diff/live.ts";
import { flashedPeriod } from "../../../hil/flash/flashed-period.ts";
import { removeAll } from "../../../hil/flash/remove.ts";
import { restart } from "../../../hil/flash/restart.ts";
import { BoardStorage } from "../../../hil/flash/storage.ts";
import { linkCounts } from "../../../hil/observe/links.ts";
import { probeKernel } from "../../../hil/probe/probe.ts";
import { profileFor } from "../../../hil/rig/profile.ts";
import { periodOf } from "../../../hil/rig/rig.ts";
import { runScenario } from "../../../hil/scenarios/run.ts";
import { Session } from "../../../hil/session.ts";
import { seeded } from "../../../src/random.ts";
import { scratchFolder } from "../../support/cli.ts";
import { virtualRig } from "../../support/rigs.ts";

const released = (name) => join(import.meta.dirname, "../../data/released-app", name);
const FILES = [
  [".bootcde", readFileSync(released("loader.txt"), "latin1")],
  ["slopenet.js", readFileSync(released("firmware.txt"), "latin1")],
];
const BUILD = "ddf10bd2 (app app.ts)";

const ask = (board, expression) => board.console.evaluate(expression, z.unknown());

/** A run that finds the released firmware on two boards, or on all but a native one, and has flashed nothing. */
async function releasedRig(onWarning = undefined, native = undefined) {
  const { session: first } = await virtualRig("line:2", { board: "PICO_R1_3" });
  if (native) await first.start({ ...native, kernel: "native" });
  for (const console of first.consoles) {
    if (native && console.index === 0) {
      await console.close();
      continue;
    }
    const storage = new BoardStorage(console, (await identify(console)).serial);
    for (const [name, bytes] of FILES) await storage.write(name, bytes, () => {});
    await restart(console, "load");
    await console.close();
  }
  const session = new Session({ ...first.bench, blank: false, runId: "r", close: async () => {} });
  onTestFinished(() => Promise.all(session.consoles.map((console) => console.close())));
  session.onWarning = onWarning;
  await session.start();
  return session;
}

test("released boards are watched, and their kernel is probed", async () => {
  const session = await releasedRig();
  expect(session.builds).toEqual({ 0: BUILD, 1: BUILD });
  const { stable, leaders, boards } = await session.untilStable(session.patienceMs);
  expect([stable, leaders.length]).toEqual([true, 1]);
  expect(boards.map(({ output }) => output)).toEqual(Array(2).fill([14, 11]));
  expect(await probeKernel(session, seeded("1", "probe"), 500)).toMatchObject({ ok: true });
});

test("released boards are judged by the T that they were flashed with, until they are reflashed", async () => {
  const warnings = [];
  const session = await releasedRig((line) => warnings.push(line));
  const today = profileFor("PICO_R1_3").periodMs;
  const timing = () => [periodOf(session.bench.rig), session.leases.ms];
  expect(timing()).toEqual([50, 64 * 50]);
  expect(warnings).toEqual([expect.stringContaining(`T = 50 ms, and this rig's T is ${today} ms`)]);
  await session.flash({ backups: scratchFolder(), kernel: "js" });
  expect(timing()).toEqual([today, 64 * today]);
  expect(await flashedPeriod(session.consoles[0])).toBe(today);
});

test("the T of a bundle that another tool made the boot code is found too", async () => {
  const { session } = await virtualRig("line:1");
  const [console] = session.consoles;
  expect(await flashedPeriod(console)).toBeUndefined();
  const storage = new BoardStorage(console, (await identify(console)).serial);
  await storage.write(".bootcde", FILES[1][1], () => {});
  expect(await flashedPeriod(console)).toBe(50);
});

test("released boards take each kind of fault, and their trace matches the rules", async () => {
  const session = await releasedRig();
  session.program = await loadApp(released("app.ts"));
  await session.untilStable(session.patienceMs);
  const events = [];
  const diff = await startDiff(session, { seed: "1", onEvent: (event) => events.push(event) });
  const node = { state: "E2", slope: 2, closed: true, height: 300 };
  const steps = [
    { fault: "set-state", board: 0, ...node, pointer: "self" },
    { fault: "corrupt", board: 1 },
    { fault: "cut", wire: [0, 1] },
    { expect: "stable" },
    { expect: "leaders", count: 2 },
    { fault: "heal", wire: [0, 1] },
    { fault: "reboot", board: 0 },
    { expect: "stable" },
    { expect: "leaders", count: 1 },
  ];
  const result = await runScenario(session, { name: "released", steps }, { seed: "1" });
  expect(result).toMatchObject({ ok: true });
  const report = await diff.finish();
  expect(report.verdict).toBe("match");
  expect(report.appSteps).toBeGreaterThan(0);
  expect(events.filter(({ type }) => type === "write")).toMatchObject([
    { board: 0, after: { ...node, pointer: -1 } },
    { board: 1 },
  ]);
  expect(events.filter(({ type }) => type === "boot")).toMatchObject([{ board: 0 }]);
  const damaged = (await linkCounts(session.boards)).filter(({ rejected }) => rejected > 0);
  expect(damaged).toContainEqual(expect.objectContaining({ board: "1", uart: "Serial1" }));
});

test("a native board and a released one elect, recover and match the rules", async () => {
  const app = await loadApp(released("app.ts"));
  const session = await releasedRig(undefined, { app, periodMs: 50 });
  session.program = app;
  expect(session.builds).toEqual({ 0: expect.stringContaining("(native, app"), 1: BUILD });
  await session.untilStable(session.patienceMs);
  const diff = await startDiff(session, { seed: "1" });
  const oneLeader = { expect: "leaders", count: 1 };
  const steps = [oneLeader, { fault: "corrupt", board: "all" }, oneLeader];
  const result = await runScenario(session, { name: "mixed", steps }, { seed: "1" });
  expect(result).toMatchObject({ ok: true });
  expect((await diff.finish()).verdict).toBe("match");
});

test("released boards are reflashed, and their loader is not taken for the user's code", async () => {
  const session = await releasedRig();
  const results = await session.flash({ backups: scratchFolder() });
  expect(results).toMatchObject(Array(2).fill({ ok: true, skipped: false, backup: undefined }));
  await session.start();
  expect(session.boards.map(({ app }) => app)).toEqual([undefined, undefined]);
  expect((await session.untilStable(session.patienceMs)).stable).toBe(true);
});

test("released boards are cleared, and get back the boot code that was saved then", async () => {
  const session = await releasedRig();
  const [saved, bare] = session.boards;
  const backups = scratchFolder();
  const folder = join(backups, (await identify(saved.console)).serial, "1");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "bootcde"), "global.mine=42");
  expect(await removeAll(session.consoles, backups)).toMatchObject([
    { ok: true, removed: true, restored: folder },
    { ok: true, removed: true, restored: undefined },
  ]);
  const state = '[require("Storage").list(),global.mine||0,!!global.SN]';
  expect(await ask(saved, state)).toEqual([[".bootcde"], 42, false]);
  expect(await ask(bare, state)).toEqual([[], 0, false]);
});

test("a board that reports an unknown format gets no agent", async () => {
  const session = await releasedRig();
  await ask(session.boards[1], "SN.v[0]=99");
  await expect(session.start()).rejects.toThrow("board 1: it runs another version of slopenet");
});
