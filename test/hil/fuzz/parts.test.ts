import { execFileSync } from "node:child_process";
import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { progressOn } from "../../../hil/fuzz/progress.ts";
import { replayCommand } from "../../../hil/fuzz/replay.ts";
import { shrink } from "../../../hil/fuzz/shrink.ts";
import { parseShard, runsOf, shareOf } from "../../../src/shard.ts";

const upTo = (count) => Array.from({ length: count }, (_, item) => item);

test("shrinking keeps exactly the items that a failure needs", () =>
  fc.assert(
    fc.asyncProperty(fc.subarray(upTo(30)), async (needed) => {
      const fails = async (items) => needed.every((item) => items.includes(item));
      expect(await shrink(upTo(30), fails, 1000)).toEqual(needed);
    }),
    { seed: 1 },
  ));

test.each([0, 5])("shrinking stops after %i attempts", async (most) => {
  let attempts = 0;
  expect(await shrink(upTo(30), async () => ++attempts < 0, most)).toEqual(upTo(30));
  expect(attempts).toBe(most);
});

test("shards share out every run once", () => {
  const shards = ["1/3", "2/3", "3/3"].map(parseShard);
  const dealt = shards.map((shard) => [...runsOf(7, shard)]);
  expect(dealt).toEqual([
    [1, 4, 7],
    [2, 5],
    [3, 6],
  ]);
  expect(shards.map((shard) => shareOf(7, shard))).toEqual([3, 2, 2]);
  for (const text of ["0/3", "4/3", "1", "1/0", "a/b"]) expect(parseShard(text)).toBeUndefined();
});

test("a shell gives back the replay command's words", () => {
  const odd = `it's $(echo a) "b" *; \\ ~`;
  const command = replayCommand("-a b.yaml", "", { rig: odd, board: "PICO_R1_3" });
  const script = `slopenet() { printf '%s\\n' "$@"; }; ${command}`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(
    `test\n./-a b.yaml\n--rig\n${odd}\n--board\nPICO_R1_3\n--seed\n\n--diff\n`,
  );
});

test("progress is occasional plain lines in a log, and redrawn on a terminal", () => {
  const shown = (isTTY) => {
    const out = Object.assign(new PassThrough(), { isTTY, columns: 80 });
    let time = 0;
    const progress = progressOn(out, () => time);
    for (; time <= 6000; time += 2000) progress.show(`${time}`);
    return String(out.read());
  };
  expect(shown(false)).toBe("0\n6000\n");
  expect(shown(true)).toContain("4000");
  expect(shown(true)).toContain("\x1b[");
});
