import { expect, onTestFinished, test } from "vitest";
import { Reg } from "../../../firmware/format/registers.ts";
import { loadScenarios, openRig } from "../../../hil/index.ts";
import { runScenario } from "../../../hil/scenarios/run.ts";
import { electedRig } from "../../support/rigs.ts";

const STABLE = { expect: "stable" };
const run = (session, steps, onStep) =>
  runScenario(session, { name: "x", steps }, { seed: "1", onStep });

test.each([
  [
    [
      { fault: "power-off", board: "leader" },
      { expect: "stable", within: "100ms" },
    ],
    /100 ms/,
  ],
  [[{ fault: "power-off", board: "leader" }, { expect: "same-leader" }], /but before the fault/],
  [[{ fault: "partition" }, { expect: "leaders", count: 1 }], /not 1 leader$/],
  [
    [{ fault: "loss", wire: "all", rate: "99%" }, { wait: "2s" }, { ...STABLE, within: "1s" }],
    /has no link/,
  ],
])("an expectation that does not hold fails (%#)", async (steps, reason) => {
  const { session } = await electedRig("ring:3");
  const result = await run(session, [...steps, { wait: "1h" }]);
  expect(result.ok).toBe(false);
  expect(result.failure).toMatch(reason);
  expect(result.log).toHaveLength(steps.length);
  expect(await run(session, [{ expect: "leaders", count: 1 }])).toMatchObject({ ok: true });
});

test("a limit is held against the last change, not the time that it takes to see it", async () => {
  const steps = (within) => [
    { fault: "power-off", board: "leader" },
    { ...STABLE, within },
  ];
  const attempt = async (within) => run((await electedRig("ring:3")).session, steps(within));
  const [ms] = (await attempt("10s")).recoveryMs;
  expect(await attempt(`${ms}ms`)).toMatchObject({ ok: true, recoveryMs: [ms] });
  expect((await attempt(`${ms - 1}ms`)).ok).toBe(false);
});

test("stays-stable sees an upset that the scenario did not cause", async () => {
  const { session, network } = await electedRig("ring:3");
  const result = await run(session, [STABLE, { expect: "stays-stable", for: "5s" }], ({ step }) => {
    if (step !== STABLE) return;
    const crash = (tag) => `SN.R[${Reg.Node}]=1;SN.f();SN.r("${tag}",0,1)`;
    network.clock.after(1000, () => session.boards[1].console.request(crash));
  });
  expect(result.failure).toMatch(/stable for only 1\.\d+ s of 5.00 s/);
});

test("a leader that fell and was elected again is the same, but not throughout", async () => {
  const { session } = await electedRig("line:1");
  const steps = (throughout) => [
    { fault: "reboot", board: "all" },
    { expect: "same-leader", throughout },
  ];
  expect((await run(session, steps(false))).ok).toBe(true);
  expect((await run(session, steps(true))).failure).toContain("only after losing the lead");
});

test.each([
  ["line:3", {}, { fault: "pointer-cycle" }, "no loop"],
  ["line:3", {}, { fault: "cut", wire: "spare" }, "no wire is spare"],
  ["line:1", {}, { fault: "no-leader" }, "no live wire"],
  ["line:2", { hooks: false }, { fault: "corrupt", board: "all" }, "without the fault hooks"],
  [
    "line:2",
    { hooks: false, wrap: (bench) => ({ ...bench, powerSwitch: () => undefined }) },
    { fault: "power-off", board: 0 },
    "without the fault hooks",
  ],
])("what %s cannot do is skipped (%#)", async (topology, options, fault, reason) => {
  const { session } = await electedRig(topology, options);
  const result = await run(session, [fault, STABLE]);
  expect(result).toMatchObject({ ok: false, skipped: expect.stringContaining(reason) });
  expect(result.failure).toBeUndefined();
  const reboot = [{ fault: "reboot", board: "all" }, STABLE];
  expect(await run(session, reboot)).toMatchObject({ ok: true });
});

test("a board that falls silent is the rig's fault, not a failed check", async () => {
  const { session, network } = await electedRig("ring:3");
  const running = run(session, [STABLE, { expect: "stays-stable" }], () =>
    network.setPower(1, false),
  );
  await expect(running).rejects.toMatchObject({
    name: "RigError",
    message: expect.stringContaining("board 1 stopped answering"),
  });
});

test("the resolved steps replay the run exactly", async () => {
  const steps = [
    { fault: "corrupt", board: "random" },
    { fault: "cut-one-way", wire: "random" },
    { fault: "reboot", board: "leader" },
    STABLE,
  ];
  const first = await run((await electedRig("ring:4")).session, steps);
  const again = { name: "another", steps: first.log.map(({ resolved }) => resolved) };
  const second = await runScenario((await electedRig("ring:4")).session, again, { seed: "2" });
  const course = ({ log }) => log.map(({ atMs, resolved, note }) => [atMs, resolved, note]);
  expect(course(second)).toEqual(course(first));
});

test("the public API checks a scenario, and runs it", async () => {
  const rig = await openRig("ring:3", { seed: 1 });
  onTestFinished(() => rig.close());
  expect(rig).toMatchObject({ backend: "virtual", seed: "1", boards: ["0", "1", "2"] });
  await expect(rig.run({ name: "x", steps: [{ fault: "thaw", board: 9 }] })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(/^step 1: the rig has no board "9"/),
  });
  const results = await Promise.all((await loadScenarios("leader-loss")).map(rig.run));
  expect(results.map(({ ok, recoveryMs }) => [ok, recoveryMs.length])).toEqual([
    [true, 3],
    [true, 3],
  ]);
  const endless = rig.run({ name: "x", steps: [{ wait: "24h" }] });
  await Promise.all([expect(endless).rejects.toThrow("closed"), rig.close()]);
});
