import { expect, test } from "vitest";
import { driveDiff } from "../../../hil/diff/drive.ts";
import { describeReport } from "../../../src/trace/report.ts";
import { MUTANTS } from "../../support/mutants.ts";
import { virtualRig } from "../../support/rigs.ts";

async function diffOf(mutant, options = {}) {
  const { session, rig } = await virtualRig("ring:6");
  await session.start({ firmware: await mutant?.build(rig.boards[0].profile) });
  return driveDiff(session, { seed: "1", steps: 6000, faults: true, ...options });
}

test("the real firmware matches, with the same rig, seed and faults", async () => {
  const report = await diffOf(undefined);
  expect(report).toMatchObject({ verdict: "match", gaps: [] });
  expect(report.views.checked).toBeGreaterThan(50 * (report.views.stale + report.views.unchecked));
  expect(
    Object.keys(report.rules).filter((rule) => rule !== "Repoint" && !report.rules[rule]),
  ).toEqual([]);
});

test.each(MUTANTS)("the diff catches: $name", async (mutant) => {
  const report = await diffOf(mutant);
  expect([report.verdict, report.divergence?.kind]).toEqual(["diverged", mutant.kind]);
});

test("a divergence says what the board read and did, and what the reference did by which rule", async () => {
  const report = await diffOf(MUTANTS.find(({ name }) => name.includes("coin")));
  expect(report.divergence).toMatchObject({
    step: report.steps,
    coin: 1,
    before: "B0,0,open,self,0",
  });
  expect(describeReport(report).join("\n")).toMatch(
    /Step \d+, at .*, board \d:[\s\S]*it became {2}C0,0,open,self,0\n {2}reference {2}C1,0,open,self,0 \(by Cycle 1\)/,
  );
});

test("in lockstep the boards take exactly the steps ordered, and a broken one is caught", async () => {
  expect(await diffOf(undefined, { lockstep: true, steps: 200 })).toMatchObject({
    verdict: "match",
    steps: 200,
  });
  expect((await diffOf(MUTANTS[0], { lockstep: true, steps: 200 })).verdict).toBe("diverged");
});
