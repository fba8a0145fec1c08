import type { Command } from "commander";
import { printable } from "../../text.ts";
import { examples, jsonOption, note } from "../command.ts";
import { monitorOption } from "../sim-options.ts";

/** A longer run would scroll its verdict off the screen. */
const STEPS_SHOWN = 100;

interface Options {
  steps?: boolean;
  monitor?: boolean;
  json?: boolean;
}

async function replayFile(file: string, options: Options): Promise<void> {
  const { readRun } = await import("../../sim/run-file.ts");
  const { replay } = await import("../../sim/replay.ts");
  const { describeLoop, narrator } = await import("../../sim/narration.ts");
  const { describeViolations, watch } = await import("../../sim/monitors/watch.ts");
  const { printJson } = await import("../../sim/print.ts");
  const { resultOf } = await import("../../sim/result.ts");
  const { summary } = await import("../../sim/summary.ts");

  const recorded = readRun(file);
  const say = options.json ? note : (line: string) => void process.stdout.write(`${line}\n`);
  if (recorded.note && !options.json) say(printable(recorded.note));
  const short = recorded.steps.length + recorded.graph.size <= STEPS_SHOWN;
  const observers = (options.steps ?? (short && !options.json)) ? [narrator(say)] : [];
  const monitor = options.monitor ? watch() : undefined;
  const { loop, ...run } = replay(recorded, { observers: observers.concat(monitor ?? []) });
  const violations = monitor?.violations();
  const result = resultOf(run.graph, run);
  const stalled = loop?.closes && loop.fair && loop.coins === 0;
  if (!result.stable || stalled || loop?.closes === false || violations?.length)
    process.exitCode = 1;
  if (options.json) {
    return printJson(process.stdout, { file, note: recorded.note, loop, violations }, result);
  }
  say(summary(result).join("\n"));
  if (loop) say(describeLoop(loop));
  if (violations) say(describeViolations(violations).join("\n"));
}

export function addReplay(program: Command): void {
  program
    .command("replay")
    .description("play a saved run, such as a counterexample, in the reference simulator")
    .argument("<file>", "a run file from check, slowest or sim --record")
    .option("--steps", `print every step (default: only for up to ${STEPS_SHOWN} steps and nodes)`)
    .option("--no-steps", "print only the outcome")
    .addOption(monitorOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("slopenet replay slowest.json --steps"))
    .action(replayFile);
}
