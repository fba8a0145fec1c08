import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { trial } from "../../../hil/fuzz/trial.ts";
import { readScenarios } from "../../../hil/scenarios/load.ts";
import { virtualTarget } from "./rigs.ts";

const folder = fileURLToPath(new URL("../../data/regressions", import.meta.url));
const scenarios = (await readScenarios([folder])).map(({ scenario }) => scenario);

test.each(scenarios)("$name", async (scenario) => {
  const seed = String(scenario.seed);
  const { arena } = virtualTarget(scenario.rig);
  const outcome = await arena.use(seed, (session) => trial(session, scenario, seed));
  expect(outcome.failure).toBeUndefined();
});
