/** Fault campaigns over rings, lines and meshes of 2 to 16 virtual boards. Exits with 1 if any fails. */
import { Command, InvalidArgumentError } from "commander";
import { describeFinding, fuzz } from "../../hil/fuzz/fuzz.ts";
import { progressOn } from "../../hil/fuzz/progress.ts";
import { Tally } from "../../hil/fuzz/tally.ts";
import { wholeNumber } from "../../src/cli/command.ts";
import { parseShard, WHOLE } from "../../src/shard.ts";
import { FAMILIES, familyOf, targetOf } from "../hil/fuzz/rigs.ts";

function shardArgument(text) {
  const shard = parseShard(text);
  if (!shard) throw new InvalidArgumentError("Give I/N with I from 1 to N.");
  return shard;
}

const options = new Command("bench:campaigns")
  .option("--runs <n>", "campaigns, over all shards", wholeNumber(1), 2000)
  .option("--shard <i/n>", "run only part i of n", shardArgument, WHOLE)
  .option("--seed <seed>", "the seed", "1")
  .option("--shrink <attempts>", "the most attempts at shrinking a failure", wholeNumber(0))
  .option("--out <dir>", "where failing scenarios are written", "fuzz-failures")
  .parse()
  .opts();

const started = performance.now();
const progress = progressOn(process.stderr);
const families = Object.fromEntries(Object.keys(FAMILIES).map((name) => [name, new Tally()]));
const { tally } = await fuzz(targetOf, {
  ...options,
  onProgress: progress.show,
  onResult: (run, result) => families[familyOf(run)].add(result),
  onFinding(finding) {
    progress.clear();
    console.log(describeFinding(finding).join("\n"));
  },
});
progress.clear();

console.table(
  Object.fromEntries(
    Object.entries({ ...families, all: tally }).map(([name, each]) => {
      const { recoveryMs, steps, ...counts } = each.toJSON();
      return [name, { ...counts, activations: steps, ...recoveryMs }];
    }),
  ),
);
console.log(tally.lines().join("\n"));
const seconds = ((performance.now() - started) / 1000).toFixed(0);
console.log(`backend virtual (times modelled, in ms), seed ${options.seed}, ${seconds} s`);
if (tally.failed > 0) process.exitCode = 1;
