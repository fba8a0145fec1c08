import { describe, expect, onTestFinished, test } from "vitest";
import { builtInApps, loadApp } from "../../firmware/build/app/load.ts";
import { buildFirmware } from "../../firmware/build/build.ts";
import { openBench } from "../../hil/backends/open.ts";
import { driveDiff } from "../../hil/diff/drive.ts";
import { drawCampaign, scenarioOf } from "../../hil/fuzz/campaign.ts";
import { trial } from "../../hil/fuzz/trial.ts";
import { openRig } from "../../hil/index.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { runScenario } from "../../hil/scenarios/run.ts";
import { Session } from "../../hil/session.ts";
import { ESPRUINO_BIN } from "../support/espruino.ts";
import { patch } from "../support/mutants.ts";
import { electedRig, virtualRig } from "../support/rigs.ts";
import { appFile } from "./support.ts";

const STABLE = { expect: "stable" };
const CALM = [STABLE, { expect: "stays-stable" }];
const play = (session, ...steps) => runScenario(session, { name: "s", steps }, { seed: "1" });

/** `members` begins on line 4, and `top` is line 2. */
const fileWith = (members, top = "") =>
  appFile(`declare const E: any; let n = 0; ${top}
export default defineApp({ wave: { up: (board) => board.input, fold: (a, b) => a + b },
${members} });`);
const appWith = (members, top) => loadApp(fileWith(members, top));

const THROW = 'throw new Error("no sensor");';
const THROWN = /board \d: the app threw at app.ts:4: Error: no sensor/;
const TIMER_THROWS = `setup() { setTimeout(() => { ${THROW} }, 300); }`;
const HANGS = "onWave() { n = n + 1; while (n > 3) n = n | 4; }";
const HUNG = { name: "AppError", message: expect.stringContaining("app.ts is the likely cause") };

async function started(app, topology = "line:2") {
  const made = await virtualRig(topology);
  await made.session.start({ app });
  return made;
}

describe("an app that throws", () => {
  test("gets no match from diff, although the reference throws too", async () => {
    const { session } = await started(await appWith(`onWave() { ${THROW} }`));
    expect(await driveDiff(session, { seed: "1", steps: 20, faults: false })).toMatchObject({
      verdict: "inconclusive",
      gaps: [expect.stringMatching(THROWN)],
    });
  });

  test.each([
    ["in setup", `setup() { ${THROW} }`],
    ["in its own timer", TIMER_THROWS],
    ["in an input that the host is holding", `input() { if (++n === 25) ${THROW} return 1; }`],
  ])("once %s fails one scenario, and not the next", async (_, members) => {
    const { session } = await started(await appWith(members));
    const result = await play(session, STABLE, { wait: "10s" });
    expect([result.ok, result.failure]).toEqual([false, expect.stringMatching(THROWN)]);
    expect(await play(session, ...CALM)).toMatchObject({ ok: true });
  });

  test("fails every scenario in which it does so again", async () => {
    const { session } = await started(await appWith(`onWave() { ${THROW} }`));
    for (let run = 0; run < 2; run++) expect((await play(session, STABLE)).failure).toMatch(THROWN);
  });

  test("is not forgotten when its board is corrupted and rebooted", async () => {
    const app = await appWith(`onWave(board) { if (board.input === 5) ${THROW} }`);
    const { session } = await electedRig("line:2", { app });
    await session.inject.setInput(1, 5);
    await session.watch(1000);
    await session.inject.restore();
    await session.inject.scramble(1, 7);
    await session.inject.reboot(1, "");
    expect((await session.untilStable(session.patienceMs)).boards[1].error).toBeUndefined();
    expect((await play(session, STABLE)).failure).toMatch(/board 1: the app threw at app.ts:4/);
  });

  test("is reported by firmware that does not count its errors", async () => {
    const app = await appWith(`setup() { ${THROW} }`);
    const { rig, session } = await virtualRig("line:1");
    const plugins = [patch("app/calls.ts", ", failure ? failure[2] + 1 : 1]", "]")];
    const defaults = settingsFor(rig.boards[0].profile);
    await session.start({ firmware: await buildFirmware({ defaults, hooks: true, app, plugins }) });
    expect((await play(session, STABLE)).failure).toMatch(THROWN);
  });

  test("as it loads on a board is the app's failure", async () => {
    await expect(
      started(await appWith("", `if (typeof E !== "undefined") ${THROW}`), "line:1"),
    ).rejects.toMatchObject({
      name: "AppError",
      message: "board 0: the app threw at app.ts:2: Error: no sensor",
    });
  });

  test("fails a run through the API", async () => {
    const rig = await openRig("line:2", { app: fileWith(TIMER_THROWS), seed: 1 });
    onTestFinished(() => rig.close());
    expect((await rig.untilStable()).final[0].error).toBe("app.ts:4: Error: no sensor");
    expect(await rig.run({ name: "s", steps: [STABLE] })).toMatchObject({
      ok: false,
      threw: true,
      builds: { 0: rig.builds[0], 1: expect.stringContaining("(native, app app.ts)") },
    });
  });

  test("is not blamed for a bad line on the console", async () => {
    const { session } = await electedRig("line:1", { app: await loadApp("count") });
    const { console } = session.boards[0];
    await console.request(() => "nonsense()").catch(() => undefined);
    expect(console.recentText.at(-1)).toContain("Uncaught");
    expect(await play(session, STABLE)).toMatchObject({ ok: true });
  });
});

describe("an app that hangs", () => {
  test.each([
    ["in a wave", HANGS],
    ["in setup", "setup() { while (n < 1) n = n * 2; }"],
  ])("%s is named as the likely cause", async (_, members) => {
    const app = await appWith(members);
    await expect(started(app).then(({ session }) => play(session, ...CALM))).rejects.toMatchObject(
      HUNG,
    );
  });

  test("is known by the watchdog, where Ctrl-C does not get through", async () => {
    const { session } = await started(await appWith(HANGS), "line:1");
    session.boards[0].console.interrupt = async () => {};
    await expect(play(session, ...CALM)).rejects.toThrow("likely cause: its watchdog");
  });

  test("is named by a watch", async () => {
    const { session } = await started(await appWith(HANGS), "line:1");
    const warnings = [];
    session.onWarning = (line) => warnings.push(line);
    await session.watch(14_000);
    expect(warnings[0]).toContain("app.ts is the likely cause: its watchdog");
  });

  test("is started again by a flash of the same build", async () => {
    const app = await appWith("setup() { setTimeout(() => { while (n < 1) n = n * 2; }, 900); }");
    const { session } = await started(app, "line:1");
    await session.watch(1500);
    expect(await session.flash({ app })).toMatchObject([{ ok: true, skipped: false }]);
  });

  test.each([
    ["for good", undefined],
    ["for a moment", 1500],
  ])("is not suspected when a board loses power %s", async (_, ms) => {
    const { session, network } = await electedRig("line:2", { app: await loadApp("count") });
    network.clock.after(1500, () => network.setPower(1, false));
    if (ms) network.clock.after(1500 + ms, () => network.setPower(1, true));
    await expect(play(session, { wait: "5s" })).rejects.toMatchObject({ name: "RigError" });
  });
});

test.each([
  ["threw", TIMER_THROWS],
  ["hung", HANGS],
])("a campaign fails if the app %s", async (kind, members) => {
  const { session } = await started(await appWith(members));
  expect((await trial(session, scenarioOf([], "1"), "1")).failure.kind).toBe(kind);
});

test.each(builtInApps())("%s raises no alarm in a storm of corruption", async (name) => {
  const { session, rig } = await started(await loadApp(name), "ring:3");
  const corrupt = { step: { fault: "corrupt", board: "all" }, lasting: false };
  const scenario = scenarioOf([corrupt, ...drawCampaign(rig, name), corrupt], name);
  expect((await trial(session, scenario, name)).failure).toBeUndefined();
});

test("inputs are held at a real reading, never at 0 or at an earlier scenario's value", async () => {
  const { session } = await started(await appWith("input: () => 7"), "line:3");
  const sum = (equals) => ({ expect: "output", equals });
  for (const steps of [
    [STABLE, sum(21)],
    [{ fault: "set-input", board: "all", value: 2 }, sum(6)],
    [sum(21), { fault: "corrupt", board: "all" }],
    [sum(21)],
  ])
    expect((await play(session, ...steps)).failure).toBeUndefined();
});

test("an input that never stays still is held, and the outputs are compared with it", async () => {
  const { session } = await started(await appWith("input: () => (n = n + 1)"));
  expect((await play(session, STABLE, STABLE)).failure).toBeUndefined();
});

describe.skipIf(!ESPRUINO_BIN)("on the real interpreter (needs ESPRUINO_BIN)", () => {
  async function playReal(members, topology) {
    const session = new Session(await openBench(topology, { backend: "espruino", seed: "1" }));
    onTestFinished(() => session.close());
    await session.start({ app: await appWith(members) });
    return play(session, ...CALM);
  }

  test("a timer that throws fails a scenario", async () => {
    expect((await playReal(TIMER_THROWS, "line:1")).failure).toMatch(THROWN);
  });

  test("an app that hangs is named as the likely cause", async () => {
    await expect(playReal(HANGS, "line:1")).rejects.toMatchObject(HUNG);
  });
});
