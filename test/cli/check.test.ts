import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, slopenet } from "../support/cli.ts";

test("covers every configuration of the pair", async () => {
  const { status, stderr, json } = await slopenet([
    "check",
    "line:2",
    "--max-height",
    "4",
    "--json",
  ]);
  expect(json()).toMatchObject({
    states: 608400,
    explored: 608400,
    stableStates: 112,
    converges: true,
    closed: true,
    cycles: true,
  });
  expect(stderr).toContain("Checking line:2");
  expect(status).toBe(0);
});

test("prints a counterexample, and saves one that replay plays", async () => {
  const file = join(scratchFolder(), "loop.json");
  const found = await slopenet([
    "check",
    "line:4",
    "--start",
    "legal",
    "--max-height",
    "1",
    "--out",
    file,
  ]);
  expect(found.status).toBe(1);
  expect(found.stdout).toMatch(/FAILS +Convergence[\s\S]*Counterexample[\s\S]*can repeat for ever/);
  expect(found.stderr).toContain("larger --max-height");
  const replayed = await slopenet(["replay", file, "--json"]);
  const from = JSON.parse(readFileSync(file, "utf8")).loopFrom;
  expect(replayed.json()).toMatchObject({
    stable: false,
    loop: { from, closes: true, fair: true },
  });
  expect(replayed.status).toBe(1);
});

test("refuses a job that cannot fit, with the estimate", async () => {
  const { status, stdout, stderr } = await slopenet([
    "check",
    "grid:3x3",
    "--max-memory",
    "8",
    "--json",
  ]);
  expect(stderr).toMatch(
    /^slopenet: Too large to check: about \d\.\de\d+ configurations.* GB, and the limit is 8 GB/,
  );
  expect([status, stdout]).toEqual([2, ""]);
});
