/**
 * The degree-2 Slope Initiation from corrupt and planted starts, with a coin that throws.
 * Usage: [a pattern for the rows' names] [the share of their runs, such as 0.1]
 */
import { lineWith } from "../../src/constant/line/line.ts";
import { lineTrial, symmetricTrial } from "../constant/line-trials.ts";

const [pattern = "", share = 1] = process.argv.slice(2);
const of = (kind, options) => (number) => lineTrial(kind, number, options);
const FAULTS = ["random", "plausible", "unbalanced", "loop"];
const LARGE = { sizes: [40, 64] };
const BLIND = { variant: lineWith(() => false), sizes: [3, 10], maxRounds: 20_000 };

const ROWS = {
  "random 3-14": [2000, of("random")],
  "control 3-10": [20, of("loop", BLIND)],
  "symmetric 6-18": [500, symmetricTrial],
  "loop 3-14": [500, of("loop")],
  "unbalanced 3-14": [500, of("unbalanced")],
  "plausible 3-14": [500, of("plausible")],
  "fresh 3-14": [500, of("fresh")],
  "nudged 3-10": [2000, of("nudged", { sizes: [3, 10] })],
  "disturbed 3-14": [500, of("disturbed")],
  "bursts 3-10": [500, (at) => lineTrial(FAULTS[at % 4], at, { sizes: [3, 10], bursts: true })],
  "random 40-64": [20, of("random", LARGE)],
  "fresh 40-64": [20, of("fresh", LARGE)],
  "loop 16": [10, of("loop", { sizes: [16, 16] })],
};

const table = {};
for (const [name, [runs, run]] of Object.entries(ROWS)) {
  if (!new RegExp(pattern).test(name)) continue;
  const row = { runs: Math.ceil(runs * Number(share)), failed: 0, "late alarm": 0 };
  const rounds = [];
  for (let number = 0; number < row.runs; number++) {
    const { fault, elected } = run(number);
    if (fault) row[fault]++;
    else rounds.push(elected);
    if (fault === (name.startsWith("control") ? "failed" : undefined)) continue;
    console.error(`${name}, run ${number}: ${fault ?? "should have failed"}`);
    process.exitCode = 1;
  }
  rounds.sort((a, b) => a - b);
  table[name] = { ...row, median: rounds[rounds.length >> 1], most: rounds.at(-1) };
  console.error(`${name}: done`);
}
console.log("Rounds until elected (measured, simulator)");
console.table(table);
