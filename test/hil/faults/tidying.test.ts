/** On boards that outlive the run, whatever ends it leaves none of them faulted. */
import { expect, onTestFinished, test } from "vitest";
import { Mode, portRegister, Reg, Row, registerCount } from "../../../firmware/format/registers.ts";
import { sleep } from "../../../hil/clock.ts";
import { wordsOf } from "../../../hil/console/reply.ts";
import { runScenario } from "../../../hil/scenarios/run.ts";
import { Session } from "../../../hil/session.ts";
import { electedRig } from "../../support/rigs.ts";

const HARM = [
  { fault: "power-off", board: [0] },
  { fault: "freeze", board: [1] },
  { fault: "slow", board: [2], by: "1s" },
  { fault: "cut", wire: [2, 3] },
  { fault: "noise", wire: [0, 3], rate: "50%" },
];

const noSwitch = () => undefined;

/** A person, who takes longer than a lease. */
const operator = (bench, board, onAsk = () => {}) => ({
  by: "the operator",
  slow: true,
  async set(on) {
    onAsk(on);
    await sleep(bench.clock, on ? 500 : 4000);
    await bench.powerSwitch(board).set(on);
  },
});

/** Flashed boards, and a way to begin runs on them. */
async function desk(switchFor) {
  const { session: first } = await electedRig("ring:4");
  const { bench } = first;
  await Promise.all(first.boards.map((board) => board.console.close()));
  let runs = 0;
  const open = async (signal) => {
    const session = new Session(
      {
        ...bench,
        blank: false,
        runId: `r${runs++}_`,
        powerSwitch: (board) => switchFor(bench, board),
        close: async () => {},
      },
      signal,
    );
    onTestFinished(() => Promise.all(session.boards.map((board) => board.console.close())));
    await session.start();
    return session;
  };
  /** Whether any board holds a mode or a wire fault. It only reads, so it mends nothing. */
  const faulted = async () => {
    const session = await open();
    const held = await Promise.all(session.boards.map(heldFaults));
    await session.close();
    return held.flat().some(Boolean);
  };
  return { open, faulted, clock: bench.clock };
}

async function heldFaults({ console }) {
  const reply = await console.request((tag) => `SN.r("${tag}",0,${registerCount(2)})`);
  const words = wordsOf(reply.payload);
  const wires = [Row.Damage, Row.DelayMs].flatMap((row) =>
    [0, 1].map((port) => words[portRegister(row, 2, port)]),
  );
  // A board records by itself for a moment after it boots.
  return [words[Reg.Mode] & ~Mode.Record, words[Reg.Slow], ...wires];
}

const run = (session, steps, onStep) =>
  runScenario(session, { name: "x", steps }, { seed: "1", onStep });

test.each([
  ["imitated by the firmware", noSwitch],
  ["switched by the operator", operator],
])("a failed scenario is undone, with power %s", async (how, switchFor) => {
  const { open, faulted } = await desk(switchFor);
  const session = await open();
  const result = await run(session, [...HARM, { expect: "leaders", count: 1 }]);
  expect(result).toMatchObject({ ok: false, power: [how] });
  expect(result.failure).toContain("leaders 2, 3, not 1 leader");
  await session.close();
  expect(await faulted()).toBe(false);
});

test("faults stay in force while an operator takes their time", async () => {
  const { open } = await desk(operator);
  const session = await open();
  let lapsed = false;
  const steps = [{ fault: "cut", wire: [2, 3] }, { expect: "stable" }, HARM[0], { wait: "1T" }];
  await run(session, steps, ({ step }) => {
    if (step.expect)
      session.onPicture = ({ sightings }) => {
        lapsed ||= sightings[2].live === 3;
      };
    if (step.wait) session.onPicture = undefined;
  });
  expect(lapsed).toBe(false);
});

test.each([
  ["a wait", { wait: "1h" }],
  ["a planting", { fault: "many-leaders" }],
])("an interruption in %s is undone", async (_, last) => {
  const { open, faulted, clock } = await desk(noSwitch);
  const stop = new AbortController();
  const session = await open(stop.signal);
  const running = run(session, [...HARM, last], ({ step }) => {
    if (step === HARM.at(-1))
      clock.after(2 * session.leases.periodMs, () => stop.abort(new Error("Ctrl-C")));
  });
  await expect(running).rejects.toThrow("Ctrl-C");
  expect((await heldFaults(session.boards[2])).some(Boolean)).toBe(true);
  await session.close();
  expect(await faulted()).toBe(false);
});

test("an interruption while the power is being cut leaves it on", async () => {
  const stop = new AbortController();
  const { open, faulted, clock } = await desk((bench, board) =>
    operator(bench, board, () => stop.abort(new Error("Ctrl-C"))),
  );
  const session = await open(stop.signal);
  await expect(run(session, HARM)).rejects.toThrow("Ctrl-C");
  await session.close();
  await sleep(clock, 5000);
  expect(await faulted()).toBe(false);
});

test("if the host dies, the faults end with their lease", async () => {
  const { open, faulted, clock } = await desk(noSwitch);
  const stop = new AbortController();
  const session = await open(stop.signal);
  const dying = run(session, [...HARM, { wait: "1h" }], ({ step }) => {
    if (step === HARM.at(-1)) stop.abort(new Error("killed"));
  });
  await expect(dying).rejects.toThrow("killed");
  await Promise.all(session.boards.map((board) => board.console.close()));
  expect(await faulted()).toBe(true);
  const { periodMs, clockError } = session.bench.rig.boards[0].profile;
  await sleep(clock, (session.leases.ms + periodMs) / (1 - clockError));
  expect(await faulted()).toBe(false);
  const { leaders, stable } = await (await open()).untilStable(30_000);
  expect([stable, leaders.length]).toEqual([true, 1]);
});
