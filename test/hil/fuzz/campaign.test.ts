import { expect, test } from "vitest";
import { drawCampaign, scenarioOf } from "../../../hil/fuzz/campaign.ts";
import { rigFromGraph } from "../../../hil/rig/from-graph.ts";
import { faultSchema, scenarioSchema } from "../../../hil/scenarios/scenario.ts";
import { loadTopology } from "../../../src/topology/load.ts";

async function campaignsOn(topology) {
  const rig = rigFromGraph((await loadTopology(topology, "1")).graph);
  return Array.from({ length: 200 }, (_, seed) => drawCampaign(rig, String(seed)));
}

const kindsIn = (moves) => new Set(moves.flatMap(({ step }) => step.fault ?? []));

test.each(["line:1", "line:2", "ring:3", "grid:4x4"])("campaigns on %s are valid", async (rig) => {
  for (const moves of await campaignsOn(rig)) scenarioSchema.parse(scenarioOf(moves, "1"));
  expect(await campaignsOn(rig)).toEqual(await campaignsOn(rig));
});

test("storms use every fault that a scenario can name, bar an app's input", async () => {
  const all = new Set(faultSchema.options.map(({ shape }) => shape.fault.value));
  all.delete("set-input");
  expect(kindsIn((await campaignsOn("ring:5")).flat())).toEqual(all);
  const onLine = kindsIn((await campaignsOn("line:5")).flat());
  expect([...all].filter((kind) => !onLine.has(kind))).toEqual([
    "pointer-cycle",
    "unbalanced-ring",
  ]);
});

test("some calms keep cuts, dead boards or mild loss", async () => {
  const lasting = (await campaignsOn("ring:5")).flat().filter((move) => move.lasting);
  expect(kindsIn(lasting)).toEqual(
    new Set(["loss", "cut", "cut-one-way", "partition", "power-off"]),
  );
});

test("the calm undoes just what the storm left in force", () => {
  const noise = { fault: "noise", wire: "all", rate: "99%" };
  const dead = { fault: "power-off", board: ["1"] };
  const moves = [
    { step: noise, lasting: false },
    { step: dead, lasting: true },
  ];
  expect(scenarioOf(moves, "1").steps).toEqual([
    { expect: "stable" },
    noise,
    { fault: "heal", wire: "all" },
    dead,
    { expect: "stable" },
    { expect: "stays-stable", for: "40T" },
  ]);
});
