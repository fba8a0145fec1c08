import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, slopenet } from "../support/cli.ts";

test("--json gives the fixed keys, and a seed that repeats the run", async () => {
  const args = ["sim", "random:12", "--start", "random", "--json"];
  const run = await slopenet(args);
  const result = run.json();
  expect(run.status).toBe(0);
  expect(result).toMatchObject({ nodes: 12, components: 1, stable: true, bitsPerNode: 23 });
  expect(result.activations).toBe(12 * result.rounds);
  expect(result.final.filter((node) => node.pointer === null)).toEqual([
    {
      name: result.leaders[0],
      state: expect.any(String),
      slope: 0,
      closed: false,
      pointer: null,
      parent: null,
      height: 0,
    },
  ]);
  expect((await slopenet([...args, "--seed", result.seed])).stdout).toBe(run.stdout);
});

test("the summary gives the seed and each tree, with control characters escaped", async () => {
  const path = join(scratchFolder(), "net.txt");
  writeFileSync(path, "a b\nb a\n\x1b[2J \x1b[2J\n");
  const { status, stdout, stderr } = await slopenet(["sim", path, "--seed", "4"]);
  expect(status).toBe(0);
  expect(stdout).toContain("seed 4.\n3 nodes, 1 edge, 2 components.\nStable after");
  expect(stdout).toMatch(/[ab] \(leader\)\n└─ [ab]\n\n\\u001b\[2J \(leader\)/);
  expect(stdout).not.toContain("\x1b");
  expect(stderr).toContain("Dropped 1 repeated edge.");
});

test("a run that reaches --max-rounds exits with 1", async () => {
  const run = await slopenet(["sim", "ring:32", "--max-rounds", "2", "--seed", "1", "--json"]);
  expect(run.status).toBe(1);
  expect(run.json()).toMatchObject({ stable: false, rounds: 2, activations: 64 });
});

test.each([
  [["blob:3"], /ring:N/],
  [["ring:3", "--start", "warm"], /fresh, random/],
  [["ring:3", "--engine", "fast", "--scheduler", "greedy"], /--engine reference/],
])("%j exits with 2 and says what would work", async (args, message) => {
  const { status, stdout, stderr } = await slopenet(["sim", ...args, "--json"]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
});

test("a large graph gets the fast engine, and its JSON comes out whole", async () => {
  const run = await slopenet(["sim", "random:50000", "--max-rounds", "3", "--json"]);
  expect(run.json()).toMatchObject({ engine: "fast", activations: 150_000 });
  expect(run.json().final).toHaveLength(50_000);
});

test("a start file and changes steer a run, which is recorded, drawn and replayed", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "start.json"), '\ufeff[{"name": "1", "pointer": "0", "height": 1}]\r\n');
  writeFileSync(join(cwd, "cut.json"), '[{"round": 40, "change": "remove-node", "node": "2"}]');
  const args =
    "sim line:5 --start start.json --changes cut.json --scheduler greedy --coin-bias 0.7 --monitor --record run.json --dot tree.dot --seed 1 --json";
  const run = await slopenet(args.split(" "), { cwd });
  const { final, rounds } = run.json();
  expect(run.json()).toMatchObject({ nodes: 4, components: 2, stable: true, violations: [] });
  expect(readFileSync(join(cwd, "tree.dot"), "utf8").match(/->/g)).toHaveLength(2);
  const again = await slopenet(["replay", "run.json", "--steps", "--json"], { cwd });
  expect(again.status).toBe(0);
  expect(again.json()).toMatchObject({ final, rounds });
  expect(again.stderr).toMatch(/start {2}1: A,1,open,0,1\n.* remove-node 2\n/s);
});

test("slowest beats an ordinary run, and its file replays to the same count", async () => {
  const cwd = scratchFolder();
  const found = await slopenet("slowest ring:4 --tries 60 --seed 1 --json".split(" "), { cwd });
  const { rounds, ordinaryRounds } = found.json();
  expect(rounds).toBeGreaterThan(ordinaryRounds);
  const again = await slopenet(["replay", "slowest.json", "--monitor"], { cwd });
  expect(again.stdout).toContain(`Stable after ${rounds} rounds`);
  expect(again.stdout).toContain("Every monitored claim of the paper held.");
});
