import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { deafAfterCorruption } from "../hil/fuzz/broken.ts";
import { CLI, scratchFolder, slopenet } from "../support/cli.ts";

function wordsOf(command) {
  const script = `slopenet() { printf '%s\\0' "$@"; }; ${command}`;
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

test("a shard of sound firmware passes, shows progress and writes nothing", async () => {
  const cwd = scratchFolder();
  const run = await slopenet("fuzz ring:3 --runs 5 --shard 2/2 --seed 1 --json".split(" "), {
    cwd,
  });
  expect(run.status).toBe(0);
  expect(run.json()).toMatchObject({ backend: "virtual", seed: "1", runs: 2, failed: 0 });
  expect(run.stderr).toContain("1 of 2 campaigns");
  expect(readdirSync(cwd)).toEqual([]);
});

test("a failure is shrunk, and the printed command reproduces it", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "it's broken.js"), await deafAfterCorruption());
  const args = ["fuzz", "line:2", "--runs", "1", "--seed", "3", "--period", "110", "--json"];
  const run = await slopenet([...args, "--firmware", "it's broken.js", "--out", "my $out"], {
    cwd,
  });
  expect(run.status).toBe(1);
  const [{ kind, reasons, file, replay }] = run.json().failures;
  expect(kind).toBe("unstable");
  expect(run.stderr).toContain(replay);
  const { steps, kernel, periodMs } = parse(readFileSync(join(cwd, file), "utf8"));
  expect([kernel, periodMs]).toEqual(["js", 110]);
  expect(replay).toContain("--kernel js --period 110");
  expect(steps.flatMap((step) => step.fault ?? [])).toEqual(["corrupt"]);

  const again = await slopenet([...wordsOf(replay), "--json"], { cwd });
  expect(again.status).toBe(1);
  expect(again.json().scenarios[0].failure).toBe(reasons[0]);
});

test.each([
  [["--shard", "3/2"], "I from 1 to N"],
  [["--runs", "0"], "at least 1"],
  [["--runs", "2", "--shard", "3/4"], "none of 2 runs"],
])("%j is refused", async (args, message) => {
  const run = await slopenet(["fuzz", "ring:3", ...args]);
  expect(run.status).toBe(2);
  expect(run.stderr).toContain(message);
});

test("Ctrl-C ends a long run with status 130", async () => {
  const child = spawn(process.execPath, [...CLI, "fuzz", "ring:3", "--runs", "100000"], {
    cwd: scratchFolder(),
  });
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
});
