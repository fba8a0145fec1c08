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
