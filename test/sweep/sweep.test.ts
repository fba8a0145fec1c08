import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { WHOLE } from "../../src/shard.ts";
import { runExperiment } from "../../src/sim/experiment.ts";
import { trialsOf } from "../../src/sweep/sweep.ts";
import { groupsOf } from "../../src/sweep/table.ts";
import { generate } from "../../src/topology/generators.ts";
import { scratchFolder, slopenet } from "../support/cli.ts";

const EXPERIMENT = {
  seed: "7",
  start: "fresh",
  scheduler: "random",
  coinBias: 0.5,
  maxRounds: 1e4,
};

test("shards share out the whole sweep", () => {
  const keys = (shard) =>
    trialsOf(["a", "b"], 4, shard, EXPERIMENT).map(({ topology, seed }) => topology + seed);
  const parts = [1, 2, 3].flatMap((index) => keys({ index, count: 3 }));
  expect(parts.toSorted()).toEqual(keys(WHOLE));
  expect(new Set(parts).size).toBe(8);
});

test("a topology's runs are summed up", () => {
  const row = (rounds) => ({ topology: "t", nodes: 3, diameter: 2, rounds, stable: rounds < 100 });
  expect(groupsOf([9, 100, 20, 10].map(row))).toMatchObject([
    { runs: 4, unstable: 1, median: 15, least: 9, most: 100 },
  ]);
});

test("each row can be repeated by its seed, and names stay text in the CSV and the plot", async () => {
  const cwd = scratchFolder();
  const file = "=a,<b>&.txt";
  writeFileSync(join(cwd, file), "a b\nb c\n");
  const options = "--runs 3 --seed 7 --jobs 2 --plot plot.svg".split(" ");
  const { status, stdout, stderr } = await slopenet(["sweep", "random:9", file, ...options], {
    cwd,
  });
  expect(status).toBe(0);
  expect(stderr).toContain("1 of 6 runs done");
  const rows = parse(stdout, { columns: true });
  for (const { seed, rounds, edges } of rows.slice(0, 3)) {
    const graph = generate("random:9", seed);
    expect(Number(edges)).toBe(graph.edgeCount);
    expect(Number(rounds)).toBe(runExperiment(graph, { ...EXPERIMENT, seed }).rounds);
  }
  expect(rows[5]).toMatchObject({
    topology: `'${file}`,
    seed: "7_3",
    diameter: "2",
    stable: "true",
  });
  const plot = readFileSync(join(cwd, "plot.svg"), "utf8");
  expect(parseXml(plot).text).toContain(`${file}: median`);
  expect(plot).not.toMatch(/NaN|Infinity/);
});
