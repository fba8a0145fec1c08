import { expect, test } from "vitest";
import { loadApp } from "../../firmware/build/app/load.ts";
import { buildFirmware } from "../../firmware/build/build.ts";
import { driveDiff } from "../../hil/diff/drive.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { runScenario } from "../../hil/scenarios/run.ts";
import { appOnTree, settleOutputs } from "../../src/apps/simulated.ts";
import { runProtocol } from "../../src/sim/experiment.ts";
import { loadTopology } from "../../src/topology/load.ts";
import { patch } from "../support/mutants.ts";
import { electedRig, virtualRig } from "../support/rigs.ts";
import { blankTally, simulatedStorm, summingApp } from "../support/settled.ts";
import { appFile } from "./support.ts";

const app = await summingApp();

test("in storms, many results are half-made, and none of those is settled", async () => {
  const tally = blankTally();
  for (let number = 1; number <= 12; number++) await simulatedStorm(app, number, tally);
  expect(tally.result["half-made"]).toBeGreaterThan(1000);
  expect(tally.settled["half-made"]).toBe(0);
  expect(tally.settled.right).toBeGreaterThan(tally.result.right / 2);
});

test("from any memory, every node is settled by the time that a rig counts as stable", async () => {
  for (let number = 0; number < 42; number++) {
    const seed = String(number);
    const protocol = appOnTree(app, { seed, inputs: new Map() });
    const { graph } = await loadTopology(`random:${1 + (number % 14)}`, seed);
    const experiment = {
      seed,
      start: "random",
      coinBias: 0.5,
      maxRounds: 1e5,
      scheduler: "random",
    };
    const { nodes } = settleOutputs(app, runProtocol(protocol, graph, experiment));
    for (const node of nodes) expect(protocol.outputOf(node).output).toEqual([graph.size, true]);
  }
});

test("no board is settled alone at power-up, and a lost wire withdraws it until the new count", async () => {
  const { session, rig } = await virtualRig("line:3");
  await session.start({ app });
  const seen = new Set();
  session.onPicture = ({ boards }) => {
    for (const { output } of boards) seen.add(`${output}`);
  };
  await session.untilStable(session.patienceMs);
  expect([...seen].filter((each) => each.endsWith("true"))).toEqual(["3,true"]);
  await session.inject.setDamage(rig.wires[1], { loss: 100 });
  seen.clear();
  session.onPicture = ({ boards }) => seen.add(`${boards[0].output}`);
  const steps = [{ expect: "stable" }];
  expect(await runScenario(session, { name: "s", steps }, { seed: "1" })).toMatchObject({
    ok: true,
  });
  const outputs = [...seen];
  expect(outputs.filter((each) => each.endsWith("true"))).toEqual(["3,true", "2,true"]);
  expect(outputs.some((each) => each.endsWith("false"))).toBe(true);
});

const WIDEST = `const four = () => [1, 2, 3, 4];
export default defineApp({
  wave: { down: four, up: four, fold: four },
  sync: { restartEvery: 2, init: four, step: four },
  output: (board) => board.settled,
});`;

test("the diff covers the evidence, even in the widest frames", async () => {
  const { session } = await electedRig("line:2", { app: await loadApp(appFile(WIDEST)) });
  expect((await session.poll()).boards.map(({ output }) => output)).toEqual([true, true]);
  const report = await driveDiff(session, { seed: "1", steps: 160, faults: true });
  expect([report.verdict, report.appSteps >= 150]).toEqual(["match", true]);
});

test.each([
  ["overlooks another epoch", "(seen ^ proof) >> Proof.EpochShift", "!seen"],
  ["keeps its epoch", "board.isRoot && found & Proof.Reported", "!proof"],
])("the diff catches a firmware that %s", async (_, from, to) => {
  const plugins = [patch("app/settled.ts", from, to)];
  const defaults = settingsFor(profileFor("PICO_R1_3"));
  const firmware = await buildFirmware({ defaults, hooks: true, app, plugins });
  const { session } = await virtualRig("line:3");
  await session.start({ app, firmware });
  const report = await driveDiff(session, { seed: "1", steps: 300, faults: true });
  expect(report.divergence?.kind).toBe("app");
});
