import { expect, onTestFinished, test } from "vitest";
import { buildFirmware } from "../../../firmware/build/build.ts";
import { Ask } from "../../../firmware/format/agent.ts";
import { openBench } from "../../../hil/backends/open.ts";
import { driveDiff } from "../../../hil/diff/drive.ts";
import { startDiff } from "../../../hil/diff/live.ts";
import { settingsFor } from "../../../hil/rig/rig.ts";
import { runScenario } from "../../../hil/scenarios/run.ts";
import { Session } from "../../../hil/session.ts";
import { MUTANTS, patch } from "../../support/mutants.ts";
import { oneCable } from "../../support/one-cable.ts";
import { electedRig, virtualRig } from "../../support/rigs.ts";

const stable = { expect: "stable" };
const RESTARTS = [
  { fault: "corrupt", board: "all" },
  { fault: "reboot", board: "all" },
  { expect: "follows-rules", for: "1s" },
];

async function traced(session, steps) {
  const diff = await startDiff(session, { seed: "1" });
  const result = await runScenario(session, { name: "test", steps }, { seed: "1" });
  return { result, report: await diff.finish() };
}

test("the tracer follows every board through restarts, and a needed relay only seems off", async () => {
  const { session } = await electedRig("line:3", { wrap: oneCable });
  const off = (board) => ({ fault: "power-off", board: [board] });
  const on = { fault: "power-on", board: "all" };
  const steps = [...RESTARTS, off("2"), off("1"), off("0"), on, stable, { expect: "paced" }];
  const { result, report } = await traced(session, steps);
  expect([result.failure, result.ok, report.verdict, report.gaps]).toEqual([
    undefined,
    true,
    "match",
    [],
  ]);
  expect(result.log.slice(3, 6).map(({ note }) => note)).toEqual([
    "switched by the backend",
    "imitated by the firmware",
    "imitated by the firmware",
  ]);
  // Each board listens, and then joins, after its scramble, its reboot and its power cut.
  expect(report.rules.Join).toBe(9);
});

test("a rig may have both kinds of board", async () => {
  const wrap = (bench) => {
    const boards = bench.rig.boards.map((board, at) => (at % 2 ? { ...board, through: 0 } : board));
    return { ...bench, rig: { ...bench.rig, boards } };
  };
  const { session } = await electedRig("line:4", { wrap });
  const { result, report } = await traced(session, [{ fault: "reboot", board: "all" }, stable]);
  expect([result.ok, report.verdict]).toEqual([true, "match"]);
});

test.each(["a link that ignores turns", "a newcomer joins too high"])(
  "the diff catches: %s",
  async (name) => {
    const mutant = MUTANTS.find((each) => each.name === name);
    const { session, rig } = await virtualRig("ring:3", { wrap: oneCable });
    await session.start({ firmware: await mutant.build(rig.boards[0].profile) });
    const report = await driveDiff(session, { seed: "1", steps: 3000, faults: true });
    expect([report.verdict, report.divergence?.kind]).toEqual(["diverged", mutant.kind]);
  },
);

test("boards that never stop hurrying are not paced, although a trace holds them up", async () => {
  const { session, rig } = await virtualRig("line:2", { wrap: oneCable });
  const plugins = [patch("firmware/runtime/turns.ts", "else if (R[Reg.Hurry]) {", "else if (1) {")];
  const defaults = settingsFor(rig.boards[0].profile);
  await session.start({ firmware: await buildFirmware({ defaults, hooks: true, plugins }) });
  const { result } = await traced(session, [{ expect: "paced" }]);
  expect(result.failure).toContain("should take at most");
});

test("a write outside the registers changes nothing, and only the boot that is named restarts", async () => {
  const { session, picture } = await electedRig("line:2", { wrap: oneCable });
  const { boot, node } = picture.sightings[1];
  const outside = Array.from({ length: 18 }, (_, at) => [
    session.boards[1].agent.limits.words + 20 * at,
    0,
    -1,
  ]);
  await session.site.mailbox(1).call(Ask.Write, [0, 0, ...outside.flat(), -2, 0, -1]);
  await session.site.mailbox(1).call(Ask.Restart, [(boot ^ 256) & ~31]);
  const after = await session.watch(1000);
  expect([after.stable, after.sightings[1].boot, after.sightings[1].node.height]).toEqual([
    true,
    boot,
    node.height,
  ]);
});

test("a build without hooks can be watched, and takes no order", async () => {
  const { session } = await electedRig("line:2", { wrap: oneCable, hooks: false });
  for (let operation = Ask.Lease; operation <= Ask.Restart; operation++)
    await expect(session.site.mailbox(1).call(operation, [0, 0])).rejects.toThrow(
      "does not answer",
    );
  await expect(session.inject.setPower(0, false)).rejects.toThrow("without the fault hooks");
});

test.skipIf(!process.env.ESPRUINO_BIN)(
  "the real interpreter takes faults and is traced over the links (needs ESPRUINO_BIN)",
  async () => {
    const session = new Session(
      await openBench("line:2", { backend: "espruino", seed: "1", oneCable: true }),
    );
    onTestFinished(() => session.close());
    await session.start();
    const { result, report } = await traced(session, [stable, ...RESTARTS]);
    expect([result.failure, report.verdict, report.gaps]).toEqual([undefined, "match", []]);
  },
);
