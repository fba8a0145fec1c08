/** How many generated mutants of the firmware `diff` and the standard suite catch. See docs/mutants.md. */
import { readFileSync, writeFileSync } from "node:fs";
import { Command, Option } from "commander";
import { COMPILER } from "../../firmware/build/native/compile.ts";
import { KERNELS } from "../../hil/rig/kernels.ts";
import { wholeNumber } from "../../src/cli/command.ts";
import { shardOption } from "../../src/cli/shard-option.ts";
import { runsOf, WHOLE } from "../../src/shard.ts";
import { HAS_COMPILER } from "../mutants/compiled.ts";
import { allMutants, KINDS, resultFor, sample } from "../mutants/generate.ts";
import { Runner } from "../mutants/runner.ts";
import { classOf, readSurvivors, SURVIVORS_FILE, staleEntries } from "../mutants/survivors.ts";

/** The boards' seed in every trial. Sound firmware must pass with the others too, as a mutant shifts the coins. */
const [SEED, ...OTHER_SEEDS] = ["1", "2", "3", "4", "5"];

const command = new Command("bench:mutants")
  .argument("[id...]", "run only these mutants")
  .addOption(
    new Option("--kernel <kernel>", "the build to break").choices(KERNELS).default("native"),
  )
  .option("--size <n>", "mutants in the sample", wholeNumber(1), 126)
  .option("--seed <seed>", "chooses the sample", "1")
  .addOption(shardOption().default(WHOLE, "all"))
  .option("--listed", `run only those in ${SURVIVORS_FILE}`)
  .option("--out <file>", "write each mutant's result as JSON")
  .option("--again <file>", "run only those that were not caught in such a file")
  .option("--limit <seconds>", "of wall-clock time for one mutant", wholeNumber(1), 300)
  .parse();
const options = command.opts();

const isNative = options.kernel === "native";
if (isNative && !HAS_COMPILER)
  command.error(`Native mutants need ${COMPILER}. Install it, or use --kernel js.`, {
    exitCode: 3,
  });
if (!isNative && options.listed)
  command.error(`${SURVIVORS_FILE} lists only the native kernel's survivors.`, { exitCode: 2 });

const { sound, mutants } = await allMutants(options.kernel);
const listed = isNative ? readSurvivors() : new Map();

function chosen() {
  const named = (id) => mutants.filter((mutant) => mutant.id === id);
  const unknown = command.args.find((id) => named(id).length === 0);
  if (unknown) command.error(`There is no mutant "${unknown}".`, { exitCode: 2 });
  if (command.args.length > 0) return command.args.flatMap(named);
  if (options.listed) return [...listed.keys()].flatMap(named);
  if (options.again === undefined) return sample(mutants, options.seed, options.size);
  try {
    const last = JSON.parse(readFileSync(options.again, "utf8"));
    return last.flatMap(({ id, outcome }) => (outcome === "caught" ? [] : named(id)));
  } catch {
    command.error(`"${options.again}" is not a file that --out wrote.`, { exitCode: 2 });
  }
}

function describe({ command, by, detail }) {
  return [command, by, detail?.split("\n")[0].slice(0, 120)].filter(Boolean).join("; ");
}

function count(results, rowOf, columnOf) {
  const rows = {};
  for (const result of results) {
    rows[rowOf(result)] ??= { all: 0 };
    const row = rows[rowOf(result)];
    row.all++;
    if (columnOf) row[columnOf(result)] = (row[columnOf(result)] ?? 0) + 1;
  }
  return rows;
}

const queue = chosen();
const started = performance.now();
const runner = new Runner(1000 * options.limit);
const results = [];
const falseAlarms = [];
try {
  for (const seed of [SEED, ...OTHER_SEEDS]) {
    const result = await runner.trial(sound, seed);
    if (result.outcome === "survived") continue;
    const alarm = `Sound firmware does not pass with seed ${seed}: ${describe(result)}`;
    // With the trials' own seed, every mutant would be caught.
    if (seed === SEED) throw new Error(alarm);
    falseAlarms.push(alarm);
    console.log(alarm);
  }
  for (const run of runsOf(queue.length, options.shard)) {
    const mutant = queue[run - 1];
    const { id, part, kind, text } = mutant;
    const found = await resultFor(mutant, sound, (code) => runner.trial(code, SEED));
    const result = { id, part, kind, text, ...found };
    results.push(result);
    console.log([classOf(result, listed), id, text, describe(result)].join("  "));
    if (options.out) writeFileSync(options.out, JSON.stringify(results, null, 1));
  }
} finally {
  runner.close();
}

const caught = results.filter(({ outcome }) => outcome === "caught");
const classes = count(
  results,
  (result) => classOf(result, listed),
  ({ kind }) => kind,
);
console.table(count(caught, ({ command }) => command));
console.table(count(caught, ({ by }) => by));
console.table(
  count(
    results,
    (result) => classOf(result, listed),
    ({ part }) => part,
  ),
);
console.table(classes, [...Object.keys(KINDS), "all"]);
const stale = staleEntries(listed, mutants, results);
for (const line of stale) console.log(`Stale in ${SURVIVORS_FILE}: ${line}`);
for (const alarm of falseAlarms) console.log(`${alarm}. Catches of that kind may be by chance.`);
const harmless = ["equivalent", "identical", "unbuilt"].reduce(
  (sum, name) => sum + (classes[name]?.all ?? 0),
  0,
);
const seconds = ((performance.now() - started) / 1000).toFixed(0);
console.log(
  `Caught ${caught.length} of the ${results.length - harmless} that build and are not listed as equivalent. ` +
    `${results.length} of ${mutants.length} mutants, kernel ${options.kernel}, backend virtual, ${seconds} s`,
);
if (stale.length + falseAlarms.length > 0 || (isNative && classes.unlisted) || classes.error)
  process.exitCode = 1;
