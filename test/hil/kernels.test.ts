/** The native kernel beside the JavaScript one, on one wire. */
import { expect, onTestFinished, test } from "vitest";
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { startDiff } from "../../hil/diff/live.ts";
import { rigFromGraph } from "../../hil/rig/from-graph.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { runScenario } from "../../hil/scenarios/run.ts";
import { Session } from "../../hil/session.ts";
import { generate } from "../../src/topology/generators.ts";

test("native Picos and an ESP32 on one ring elect, recover and match the rules", async () => {
  const picos = rigFromGraph(generate("ring:4", ""), profileFor("PICO_R1_3"));
  const boards = picos.boards.with(1, { ...picos.boards[1], profile: profileFor("ESP32") });
  const rig = { ...picos, boards };
  const session = new Session(benchOn(virtualNetwork(rig, "1", false), rig));
  onTestFinished(() => session.close());
  await session.start();
  expect(session.boards.map(({ kernel }) => kernel)).toEqual(["native", "js", "native", "native"]);
  await session.untilStable(session.patienceMs);
  const diff = await startDiff(session, { seed: "1" });
  const oneLeader = { expect: "leaders", count: 1 };
  const steps = [
    oneLeader,
    { fault: "corrupt", board: "all" },
    oneLeader,
    { fault: "power-off", board: "leader" },
    oneLeader,
    { fault: "power-on", board: "all" },
    oneLeader,
  ];
  const result = await runScenario(session, { name: "mixed", steps }, { seed: "1" });
  expect(result).toMatchObject({ ok: true });
  expect((await diff.finish()).verdict).toBe("match");
});
