import { expect, onTestFinished, test } from "vitest";
import { openRig } from "../../hil/index.ts";
import { runScenario } from "../../hil/scenarios/run.ts";
import { electedRig } from "../support/rigs.ts";
import { appFile } from "./support.ts";

/** B5 follows B4 after 600 ms. */
const APP = `export default defineApp({
  setup() {
    print("up");
    setWatch((edge) => {
      print("B4 is", edge.state ? "high" : "low");
      setTimeout(() => digitalWrite(B5, edge.state), 600);
    }, B4, { repeat: true });
  },
  input: () => digitalRead(B4),
  wave: { up: (board) => board.input, fold: (a, b) => a + b },
  output: (board) => ({ highPins: board.result, more: { a: 1, list: [1, 2] } }),
  onMessage(message) {
    for (let line = message === "flood" ? 14 : 0; line > 0; line--) print("flooding with line", line);
    print("got", JSON.stringify(message));
  },
  onSetting() {},
});`;

const high = { fault: "set-pin", board: 1, pin: "B4", value: 1 };
const relay = (equals, within = "2s") => ({ expect: "pin", board: 1, pin: "B5", equals, within });
const log = (contains, board = 1) => ({ expect: "log", board, contains, within: "1s" });
const runner =
  (rig) =>
  (...steps) =>
    rig.run({ name: "x", steps });

async function opened(topology, options) {
  const rig = await openRig(topology, { app: appFile(APP), seed: 1, onWarning() {}, ...options });
  onTestFinished(() => rig.close());
  return rig;
}

test("pins, logs, settings and outputs are held to their steps", async () => {
  const rig = await opened("line:2");
  const run = runner(rig);
  const failure = async (...steps) => (await run(...steps)).failure;

  expect(await failure(log("up", "all"))).toBeUndefined();
  expect(await failure(log("up"))).toMatch(/step 1 .* board 1 has printed no new line with "up"/);

  expect(await failure(high, relay(1), log("B4 is high"))).toBeUndefined();
  expect(await rig.pin(1, "B4")).toBe(0);
  // Letting go of the pin printed this.
  expect(await failure(log("B4 is low"))).toMatch(/step 1/);
  expect(await failure(high, relay(1, "300ms"))).toMatch(
    /after 300 ms, board 1 has B5 at 0, not 1/,
  );
  expect(await failure(high, { ...relay(1), board: "all" })).toMatch(/board 0 has B5 at 0/);
  expect(await failure(high, log("high"), log("high"))).toMatch(
    /step 3 .* its last was "B4 is high"/,
  );
  expect(await failure(high, log("high", 0))).toMatch(/step 2 .* board 0/);
  expect(await failure(high, { wait: "200ms" }, { fault: "heal" }, log("high"))).toMatch(/step 4/);

  const output = (wanted) => ({ expect: "output", ...wanted });
  const part = { highPins: 1, more: { a: 1 } };
  expect(
    await failure({ expect: "stable" }, high, output({ contains: part }), { expect: "stable" }),
  ).toBeUndefined();
  expect(await failure(output({ contains: part }))).toMatch(/"highPins":0.*, not one with/);
  expect(await failure(output({ equals: { highPins: 0 } }))).toMatch(/has the output/);
  expect(await failure(output({ contains: { more: { list: [1] } } }))).toMatch(/has the output/);

  const send = { fault: "send", message: { toOne: 1 }, to: [1] };
  expect(await failure(send, log('got {"toOne":1}'), log("got", 0))).toMatch(/step 3/);
  expect(await failure({ ...send, to: "all" }, log("got", "all"))).toBeUndefined();
  expect(
    await failure({ ...send, to: "leader" }, log("got", "leader"), log("got", "follower")),
  ).toMatch(/step 3/);

  const setting = (wanted) => ({ expect: "setting", within: "3s", ...wanted });
  expect(await failure(setting({ equals: 0, within: "1T" }))).toMatch(/has no setting, not 0/);
  const write = { fault: "set-setting", value: { a: 1, b: 2 } };
  expect(
    await failure(write, setting({ contains: { a: 1 } }), setting({ equals: { a: 1 } })),
  ).toMatch(/step 3 .* has the setting {"a":1,"b":2}, not {"a":1}/);
});

test("over one cable, a line that is fetched after a fault but was printed before it does not count", async () => {
  const rig = await opened("line:2", { oneCable: true });
  const flood = { fault: "send", message: "flood", to: [1] };
  const got = { ...log("got"), within: "20s" };
  expect((await runner(rig)(flood, got)).ok).toBe(true);
  const { failure } = await runner(rig)(flood, { wait: "1s" }, high, { ...got, within: "5s" });
  expect(failure).toMatch(/step 4/);
  await expect(rig.evaluate(1, "1")).rejects.toThrow("board 1 has no cable");
});

test("a test can leave faults in force, and look between calls", async () => {
  const rig = await opened("line:2");
  const { leaders } = await rig.untilStable();
  await rig.apply(high);
  expect(await rig.pin(1, "B5")).toBe(0);
  await rig.wait("1s");
  expect(await rig.pin(1, "B5")).toBe(1);
  expect((await rig.logs()).at(-1)).toEqual({
    board: "1",
    t: expect.any(Number),
    text: "B4 is high",
  });
  expect((await rig.untilStable()).final[0].output.highPins).toBe(1);

  await rig.apply({ fault: "set-setting", value: 7, board: 0 });
  expect((await rig.state()).final[0].setting).toBe(7);

  expect(await rig.evaluate(1, '{ pin: digitalRead(B4), text: "a\\nb" } // note')).toEqual({
    pin: 1,
    text: "a\nb",
  });
  expect(await rig.evaluate(1, "global.calls = 0, undefined")).toBeUndefined();
  await expect(rig.evaluate(1, "calls++, nothing()")).rejects.toThrow(/board 1 threw .*nothing/);
  expect(await rig.evaluate(1, "calls")).toBe(1);

  expect(await rig.apply({ fault: "power-off", board: "leader" })).toEqual({
    fault: "power-off",
    board: leaders,
  });
  const { final } = await rig.wait("70T");
  expect(final.filter(({ absent }) => absent === "off").map(({ name }) => name)).toEqual(leaders);
  await expect(rig.evaluate(leaders[0], "1")).rejects.toThrow("is off");
  await rig.restore();
  expect((await rig.untilStable()).final.map(({ output }) => output.highPins)).toEqual([0, 0]);

  for (const [call, words] of [
    [() => rig.apply({ expect: "stable" }), "give a fault"],
    [() => rig.apply({ ...high, value: 2 }), "apply: value cannot be"],
    [() => rig.apply({ fault: "pointer-cycle" }), "loop"],
    [() => rig.pin(1, "B99"), "has no pin B99"],
    [() => rig.pin(7, "B4"), 'no board "7"'],
    [() => rig.wait(5), "wait cannot be"],
    [() => rig.evaluate(0, "1 +"), "threw"],
  ]) {
    const error = await call().catch((thrown) => thrown);
    expect([error.name, error.message]).toEqual(["InputError", expect.stringContaining(words)]);
  }
});

test("a rig that cannot drive a pin skips the scenario, and so do boards with no app", async () => {
  const { session } = await electedRig("line:2", { wrap: ({ pins, ...bench }) => bench });
  const skipped = async (step) =>
    (await runScenario(session, { name: "x", steps: [step] }, { seed: "1" })).skipped;
  expect(await skipped(high)).toMatch(/the virtual backend cannot drive a pin/);
  for (const step of [log("x"), { fault: "send", message: 1 }, { fault: "set-setting", value: 1 }])
    expect(await skipped(step)).toMatch(/no app/);
});

test("an app that has lost its messages or its setting fails, and is not skipped", async () => {
  const run = runner(await opened("line:1", { app: "count" }));
  expect((await run({ fault: "send", message: 1 })).failure).toMatch(/message/);
  expect((await run({ fault: "set-setting", value: 1 })).failure).toMatch(/setting/);
  expect((await run(log("x", 0))).failure).toMatch(/no new line/);
});
