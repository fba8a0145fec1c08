import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { z } from "zod";
import { loadApp } from "../../../firmware/build/app/load.ts";
import { runningChecksum } from "../../../hil/flash/build-name.ts";
import { planBuild } from "../../../hil/flash/build-plan.ts";
import { bundleFor } from "../../../hil/flash/image.ts";
import { describeBuilds } from "../../../src/trace/builds.ts";
import { virtualRig } from "../../support/rigs.ts";

const hex = (bundle) => crc32(bundle).toString(16).padStart(8, "0");

test("a board's build is named by its bundle's checksum, its kernel, its app and its hooks", async () => {
  const app = await loadApp("count");
  const { rig, session } = await virtualRig("line:1");
  const [board] = session.boards;
  const { profile } = rig.boards[0];
  await session.start({ kernel: "js" });
  expect(board.build).toBe(hex(await bundleFor(profile, true, undefined, "js")));
  await session.start({ kernel: "native" });
  expect([board.kernel, session.leases.ms]).toEqual(["native", 256 * profile.nativePeriodMs]);
  await session.start({ app, hooks: false, kernel: "native" });
  const native = await bundleFor(profile, false, app, "native");
  expect(board.build).toBe(`${hex(native)} (native, app count, no hooks)`);
  expect(planBuild(rig, { firmware: native })).toEqual({
    kernels: ["native"],
    periodMs: profile.periodMs,
  });
  await board.console.evaluate('require("Storage").write(".bootcde","1")', z.unknown());
  expect(await runningChecksum(board.console)).toBeUndefined();
});

test("without flashing, a board must run the very build that is named", async () => {
  const { rig, session } = await virtualRig("line:1", {
    wrap: (bench) => ({ ...bench, blank: false }),
  });
  const firmware = await bundleFor(rig.boards[0].profile, true, undefined, "js");
  const replaced = [];
  const onReplace = (...change) => replaced.push(change);
  await session.start({ firmware, onReplace });
  const other = `${firmware};`;
  await expect(session.start({ firmware: other, flash: false, onReplace })).rejects.toThrow(
    `board 0 runs build ${hex(firmware)}, not ${hex(other)}`,
  );
  await session.start({ firmware, flash: false, onReplace });
  await session.start({ firmware, onReplace });
  await session.start({ firmware: other, onReplace });
  expect(replaced).toEqual([
    [0, undefined, hex(firmware)],
    [0, hex(firmware), hex(other)],
  ]);
});

test("boards that start blank cannot go unflashed", async () => {
  const { session } = await virtualRig("line:1");
  await expect(session.start({ flash: false })).rejects.toMatchObject({ name: "InputError" });
});

test("boards that differ are listed by build", () => {
  expect(describeBuilds({ a: "1", b: "2", c: "1" })).toBe(
    "build 1 on boards a, c; build 2 on board b",
  );
});
