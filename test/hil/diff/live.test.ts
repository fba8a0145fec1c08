import { expect, test } from "vitest";
import { z } from "zod";
import { sleep } from "../../../hil/clock.ts";
import { driveDiff } from "../../../hil/diff/drive.ts";
import { startDiff } from "../../../hil/diff/live.ts";
import { electedRig, virtualRig } from "../../support/rigs.ts";

async function diffAround(action, options) {
  const made = await electedRig("ring:4", options);
  const diff = await startDiff(made.session, { seed: "1" });
  await made.session.watch(2000);
  await action(made, diff);
  await made.session.watch(4000);
  return diff.finish();
}

test("the diff follows boards through a power cut, a reboot and a scramble", async () => {
  const report = await diffAround(async ({ session }) => {
    await session.inject.setPower(1, false);
    await session.inject.reboot(2, "\xa5");
    await session.inject.scramble(3, 99);
    await session.watch(2000);
    await session.inject.setPower(1, true);
  });
  expect(report.verdict).toBe("match");
  expect(report.rules.Join).toBeGreaterThanOrEqual(2);
});

test("boards wait for a slow host rather than lose a record", async () => {
  expect((await diffAround(({ network }) => sleep(network.clock, 2500))).verdict).toBe("match");
});

test("a host that lets the lease lapse has missed steps: inconclusive", async () => {
  const report = await diffAround(({ network }) => sleep(network.clock, 8000));
  expect([report.verdict, report.gaps[0]]).toEqual([
    "inconclusive",
    expect.stringContaining("are missing"),
  ]);
});

test("a reboot that the host did not ask for is inconclusive", async () => {
  const report = await diffAround(({ session }) =>
    session.boards[1].console.evaluate("load()||0", z.unknown()),
  );
  expect([report.verdict, report.gaps[0]]).toEqual(["inconclusive", "board 1 restarted by itself"]);
});

test("a board that disappears is inconclusive", async () => {
  const report = await diffAround(({ network }) => network.setPower(1, false));
  expect([report.verdict, report.gaps[0]]).toEqual([
    "inconclusive",
    expect.stringContaining("board 1 was silent"),
  ]);
});

test("a step that the host did not order diverges", async () => {
  const report = await diffAround((_, diff) => diff.note({ type: "order", board: 0, coin: 0 }));
  expect(report.divergence.kind).toBe("order");
});

test("a build without hooks is refused, with the cure", async () => {
  const { session } = await virtualRig("line:2");
  await session.start({ hooks: false });
  await expect(driveDiff(session, { seed: "1", steps: 10, faults: false })).rejects.toThrow(
    "--no-hooks",
  );
});
