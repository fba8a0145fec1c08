import { expect, test } from "vitest";
import { runScenario } from "../../hil/scenarios/run.ts";
import { electedRig } from "../support/rigs.ts";

async function underLoss(rate) {
  const { session } = await electedRig("ring:4", { board: "PICO_R1_3", kernel: "native" });
  const steps = [
    { expect: "stable" },
    { fault: "loss", wire: "all", rate },
    { expect: "stays-stable", for: "2000T" },
    { expect: "same-leader", throughout: true },
  ];
  return runScenario(session, { name: "lossy", steps }, { seed: "1" });
}

test("native Picos keep every link and their leader at 30% loss", async () => {
  expect(await underLoss("30%")).toMatchObject({ ok: true });
});

test("the same check fails at 90% loss", async () => {
  const { ok, failure } = await underLoss("90%");
  expect([ok, failure]).toEqual([false, expect.stringContaining("stable for only")]);
});

test("a native board that is slowed for longer than the dead time keeps its links", async () => {
  const { session } = await electedRig("ring:4", { board: "PICO_R1_3", kernel: "native" });
  const steps = [
    { expect: "stable" },
    { fault: "slow", board: "leader", by: "800ms" },
    { expect: "stays-stable", for: "5s" },
    { expect: "paced" },
  ];
  expect(await runScenario(session, { name: "slow", steps }, { seed: "1" })).toMatchObject({
    ok: true,
  });
  expect(session.boards.map(({ history }) => history.drops)).toEqual([0, 0, 0, 0]);
});
