import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { InputError } from "../../errors.ts";
import type { SchedulerName } from "../../sim/choices.ts";
import { BUILT_IN } from "../../tape/built-in.ts";
import { type Program, VALUES } from "../../tape/program.ts";
import type { TapeRun, Verdict } from "../../tape/run.ts";
import { counted, printable } from "../../text.ts";
import type { Graph } from "../../topology/graph.ts";
import { examples, jsonOption, note, report, seedOption, wholeNumber } from "../command.ts";
import { inputOption } from "../sim-app.ts";
import { maxRoundsOption, schedulerOption, TOPOLOGY_HELP } from "../sim-options.ts";

/** One instruction takes about 2n² activations, and a program n² instructions or more. */
const MAX_NODES = 32;
const NAMES = [...BUILT_IN.keys()].join(", ");

interface Options {
  readonly program: string;
  readonly start: "fresh" | "random";
  readonly scheduler: SchedulerName;
  readonly input?: ReadonlyMap<string, number>;
  readonly restarts: number;
  readonly maxRounds: number;
  readonly seed: string;
  readonly json?: boolean;
}

const FAILURES: Readonly<Record<Exclude<Verdict, "steady">, string>> = {
  "timed-out": "The clock ran out before a commit. The program loops, or needs more clock digits.",
  unsteady: "An output changed, or a second head appeared, after the machine had recovered.",
  unfinished: "The rounds ran out. Raise --max-rounds.",
};

async function programOf(name: string): Promise<Program> {
  const { assemble } = await import("../../tape/assemble.ts");
  const { readInput } = await import("../../sim/input.ts");
  const text = BUILT_IN.get(name);
  if (text !== undefined) return assemble(text);
  if (existsSync(name)) return readInput(name, assemble);
  throw new InputError(`"${name}" is neither a file nor one of ${NAMES}.`);
}

function inputsOf(graph: Graph, given: ReadonlyMap<string, number> = new Map()): number[] {
  const names = Array.from({ length: graph.size }, (_, v) => graph.name(v));
  for (const [name, value] of given) {
    if (!names.includes(name))
      throw new InputError(`--input names "${name}", which is not a node.`);
    if (value < 0 || value >= VALUES)
      throw new InputError(`A tape's inputs run from 0 to ${VALUES - 1}, not ${value}.`);
  }
  return names.map((name) => given.get(name) ?? 0);
}

function describe(graph: Graph, run: TapeRun, restarts: number): string[] {
  if (run.verdict !== "steady") return [FAILURES[run.verdict]];
  const values = [...new Set(run.outputs)].sort((a, b) => b - a);
  const holders = (value: number): string =>
    run.outputs.flatMap((output, v) => (output === value ? [graph.name(v)] : [])).join(", ");
  return [
    `The tree was final after round ${run.treeRound}, and had one head after round ${run.oneHeadRound}.`,
    `A run takes ${counted(run.sweeps, "instruction")}. The outputs were final after round ${run.outputRound}, and held through ${counted(restarts, "restart")}.`,
    ...values.map((value) => `  ${value}: ${values.length > 1 ? holders(value) : "every node"}`),
  ].map(printable);
}

async function tape(topology: string, options: Options): Promise<void> {
  const { sizeOf } = await import("../../constant/layout.ts");
  const { seeded } = await import("../../random.ts");
  const { anySetup } = await import("../../sim/setup.ts");
  const { cellLayout } = await import("../../tape/cell.ts");
  const { runTape } = await import("../../tape/run.ts");
  const { blankCells, corruptCells } = await import("../../tape/starts.ts");
  const { loadTopology } = await import("../../topology/load.ts");

  const { seed, start, scheduler, restarts, maxRounds } = options;
  const program = await programOf(options.program);
  const { graph, notes } = await loadTopology(topology, seed);
  for (const line of notes) note(line);
  if (graph.size > MAX_NODES)
    throw new InputError(`tape runs on up to ${MAX_NODES} nodes. For more, try sim --app.`);
  const inputs = inputsOf(graph, options.input);
  note(printable(`Running ${options.program} on ${topology} from a ${start} start, seed ${seed}.`));

  const cells =
    start === "fresh" ? blankCells(graph) : corruptCells(graph, program, seeded(seed, "tape"));
  const setup = anySetup(graph, seed, start, scheduler, 0.5);
  const run = runTape(graph, program, { ...setup, cells, inputs, restarts, maxRounds });
  const { outputs, ...counts } = run;
  const tapeBitsPerNode = sizeOf(cellLayout(program)).bits - sizeOf({}).bits;
  const final = outputs.map((output, v) => ({ name: graph.name(v), output }));
  report(options, {
    ok: run.verdict === "steady",
    json: { topology, seed, start, nodes: graph.size, tapeBitsPerNode, ...counts, final },
    lines: () => describe(graph, run, restarts),
  });
}

export function addTape(program: Command): void {
  program
    .command("tape")
    .description("run a program on a self-stabilizing Turing tape laid along the elected tree")
    .argument("<topology>", TOPOLOGY_HELP)
    .option("--program <file|name>", `a program's file, or one of ${NAMES}`, "triangle")
    .addOption(
      new Option("--start <start>", "random corrupts the election and the machine alike")
        .choices(["fresh", "random"])
        .default("fresh"),
    )
    .addOption(schedulerOption())
    .addOption(inputOption("program"))
    .option(
      "--restarts <n>",
      "check that the outputs hold for n more runs",
      wholeNumber(0, 1000),
      1,
    )
    .addOption(maxRoundsOption().default(1e7))
    .addOption(seedOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("slopenet tape ring:7 --program bipartite --start random"))
    .action(tape);
}
