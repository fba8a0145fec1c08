import { type Command, Option } from "commander";
import type { SlopeName } from "../../constant/choices.ts";
import { writeOutput } from "../../files.ts";
import { ENGINES, LARGE_GRAPH } from "../../sim/choices.ts";
import type { Experiment } from "../../sim/experiment.ts";
import { printable } from "../../text.ts";
import { appOption, examples, jsonOption, note, seedOption, wholeNumber } from "../command.ts";
import { inputOption, type SimAppOptions, simulatedApp, withOutputs } from "../sim-app.ts";
import {
  coinBiasOption,
  maxRoundsOption,
  monitorOption,
  schedulerOption,
  TOPOLOGY_HELP,
} from "../sim-options.ts";
import { describeVariant, slopeOption, variantRun } from "../sim-slope.ts";
import { portOption, type WebOptions, webOption } from "../web-options.ts";

interface Options extends Experiment, SimAppOptions, WebOptions {
  readonly slope: SlopeName;
  readonly record?: string;
  readonly dot?: string;
  readonly monitor?: boolean;
  readonly json?: boolean;
}

/** A run on the page has no end to report, and its changes are made by hand. */
const NOT_ON_A_PAGE = ["changes", "churn", "monitor", "record", "dot", "maxRounds", "json"];

async function sim(topology: string, options: Options): Promise<void> {
  const { loadTopology } = await import("../../topology/load.ts");
  const { treeAsDot } = await import("../../topology/dot-export.ts");
  const { runExperiment } = await import("../../sim/experiment.ts");
  const { describeViolations, watch } = await import("../../sim/monitors/watch.ts");
  const { printJson } = await import("../../sim/print.ts");
  const { recorder } = await import("../../sim/replay.ts");
  const { resultOf } = await import("../../sim/result.ts");
  const { writeRun } = await import("../../sim/run-file.ts");
  const { summary } = await import("../../sim/summary.ts");

  const { seed, start, scheduler, coinBias, record, dot, json } = options;
  const { graph, notes } = await loadTopology(topology, seed);
  for (const line of notes) note(line);
  const from = start === "fresh" || start === "random" ? `a ${start} start` : start;
  const title = `${topology} from ${from}, seed ${seed}.`;
  // Said before the run, so that one that is interrupted can still be repeated.
  if (!json) process.stdout.write(`Simulating ${printable(title)}\n`);
  if (options.web) return (await import("../web-sim.ts")).simOnPage(topology, graph, options);

  const variant = await variantRun(graph, options);
  const tape = record === undefined ? undefined : recorder();
  const monitor = options.monitor ? watch() : undefined;
  const app = await simulatedApp(options);
  const observers = [tape, monitor, app].filter((observer) => observer !== undefined);
  const run = variant ?? runExperiment(graph, options, observers);
  const elected = resultOf(run.graph, run);
  const { result, lines: outputs } = app
    ? withOutputs(app, elected)
    : { result: elected, lines: [] };
  const violations = monitor?.violations();
  if (!result.stable || violations?.length) process.exitCode = 1;

  const fields = { topology, seed, start, scheduler, coinBias, engine: run.engine, violations };
  const slope = {
    slope: options.slope,
    pointersPerNode: variant?.pointersPerNode,
    electedRound: variant?.electedRound,
  };
  if (json) await printJson(process.stdout, { ...fields, ...slope }, result);
  else {
    const lines = [
      ...summary(result),
      ...outputs,
      ...(variant ? describeVariant(variant) : []),
      ...(violations ? describeViolations(violations) : []),
    ];
    process.stdout.write(`${lines.join("\n")}\n`);
  }
  if (tape && record !== undefined) writeRun(record, { ...tape.recorded(), note: title });
  if (dot !== undefined) writeOutput(dot, treeAsDot(run.graph, run.nodeAt));
}

export function addSim(program: Command): void {
  program
    .command("sim")
    .description("run the election in the simulator until it is stable")
    .argument("<topology>", TOPOLOGY_HELP)
    .option(
      "--start <start>",
      "fresh (every node a new root), random (every field corrupt), or a JSON file of nodes",
      "fresh",
    )
    .addOption(schedulerOption())
    .addOption(coinBiasOption())
    .addOption(slopeOption())
    .addOption(
      new Option(
        "--engine <name>",
        `both give the same run; fast is the default from ${LARGE_GRAPH} nodes`,
      ).choices(ENGINES),
    )
    .addOption(
      new Option("--changes <file>", "a JSON list of edges and nodes that come and go").conflicts(
        "churn",
      ),
    )
    .option("--churn <n>", "add or remove n edges and nodes at random", wholeNumber(0, 10_000))
    .option("--churn-every <rounds>", "the time between those", wholeNumber(1), 10)
    .addOption(monitorOption())
    .addOption(appOption())
    .addOption(inputOption())
    .option("--record <file>", "save every step, for slopenet replay")
    .option("--dot <file>", "write the resulting tree as DOT")
    .addOption(webOption().conflicts(NOT_ON_A_PAGE))
    .addOption(portOption().conflicts(NOT_ON_A_PAGE))
    .addOption(maxRoundsOption())
    .addOption(seedOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "slopenet sim ring:8",
        "slopenet sim grid:12x8 --web",
        "slopenet sim network.graphml --start random --seed 7 --dot tree.dot",
        "slopenet sim grid:4x4 --scheduler greedy --coin-bias 0.9 --churn 5 --monitor",
      ),
    )
    .action(sim);
}
