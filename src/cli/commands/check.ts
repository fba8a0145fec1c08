import { totalmem } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Progress } from "../../check/check.ts";
import type { StartSet } from "../../check/plan.ts";
import { MAX_HEIGHT } from "../../protocol/node.ts";
import { counted, printable } from "../../text.ts";
import { examples, jsonOption, note, report, seedOption, wholeNumber } from "../command.ts";

const GB = 1e9;
const DEFAULT_MAX_HEIGHT = 4;

interface Options {
  start: StartSet;
  maxHeight?: number;
  maxMemory?: number;
  reduce?: boolean;
  out?: string;
  seed: string;
  json?: boolean;
}

function gigabytes(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number of gigabytes, such as 8 or 0.5.");
}

function defaultMemory(): number {
  const installed = Math.min(totalmem(), process.constrainedMemory() || totalmem());
  return Math.min(16 * GB, 0.75 * installed);
}

function progressLine({ explored, share }: Progress, seconds: number): string {
  const left = share > 0.01 ? `, about ${Math.ceil((seconds * (1 - share)) / share)} s to go` : "";
  return `${counted(explored, "configuration")}, ${Math.floor(100 * share)}% of the starts${left}`;
}

async function checkTopology(topology: string, options: Options): Promise<void> {
  const { progressOn } = await import("../../../hil/fuzz/progress.ts");
  const { check } = await import("../../check/check.ts");
  const { PROPERTIES } = await import("../../check/judge.ts");
  const { plan } = await import("../../check/plan.ts");
  const { summary, verdictOn } = await import("../../check/summary.ts");
  const { formatRun, writeRun } = await import("../../sim/run-file.ts");
  const { loadTopology } = await import("../../topology/load.ts");

  const { start, reduce, out } = options;
  const { graph, notes } = await loadTopology(topology, options.seed);
  for (const line of notes) note(line);
  const seed = /^\s*random:/i.test(topology) ? options.seed : undefined;
  const maxHeight = options.maxHeight ?? Math.max(DEFAULT_MAX_HEIGHT, Math.min(graph.size - 1, 5));
  const maxBytes = options.maxMemory ? options.maxMemory * GB : defaultMemory();
  const job = { graph, start, maxHeight, maxBytes, reduce };
  const planned = plan(job);
  const subject = printable(seed ? `${topology} (seed ${seed})` : topology);
  note(`Checking ${subject} from ${start} starts, with heights up to ${maxHeight}.`);

  const progress = progressOn(process.stderr);
  const began = performance.now();
  let shownAt = began;
  const findings = check(planned, {
    hasRoomFor: (bytes) => process.memoryUsage.rss() + bytes <= maxBytes,
    progress(now) {
      if (performance.now() - shownAt < 100) return;
      shownAt = performance.now();
      progress.show(progressLine(now, (shownAt - began) / 1000));
    },
  });
  progress.clear();

  const { counterexamples, ...counts } = findings;
  const verdicts = PROPERTIES.map((property) => [property, verdictOn(findings, property)] as const);
  const [first] = PROPERTIES.flatMap((property) => counterexamples[property] ?? []);
  const counterexample: unknown = first && JSON.parse(formatRun(first));
  report(options, {
    ok: verdicts.every(([, verdict]) => verdict),
    json: {
      topology,
      seed,
      start,
      maxHeight,
      ...counts,
      ...Object.fromEntries(verdicts),
      counterexample,
    },
    lines: () => summary(job, findings),
  });
  if (!first) return;
  if (maxHeight < graph.size - 1)
    note("A cap below the graph's diameter can itself be the cause. Try a larger --max-height.");
  if (out) writeRun(out, first);
  note(
    out
      ? `Play it with: slopenet replay ${printable(out)}`
      : "Add --out FILE to save it for slopenet replay.",
  );
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("explore every configuration of a small graph, to show closure and convergence")
    .argument("<topology>", "a graph of up to 6 nodes, such as line:3, or a graph file")
    .addOption(
      new Option(
        "--start <start>",
        "any memory; legal and open with roots at height 0; or that with roots at any height",
      )
        .choices(["all", "legal", "raised"] satisfies StartSet[])
        .default("all"),
    )
    .option(
      "--max-height <h>",
      "the height cap (default: 4, or 5 for six nodes)",
      wholeNumber(0, MAX_HEIGHT),
    )
    .option(
      "--max-memory <gb>",
      "refuse or stop a job that needs more (default: 3/4 of the machine's, up to 16)",
      gigabytes,
    )
    .option(
      "--reduce",
      "skip values that no activation can leave (default: above a million configurations)",
    )
    .option("--no-reduce", "visit those too")
    .option("--out <file>", "save the first counterexample, for slopenet replay")
    .addOption(seedOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "slopenet check line:2 --max-height 4",
        "slopenet check ring:4 --start legal --json",
        "slopenet check line:3 --max-height 1 --out loop.json",
      ),
    )
    .action(checkTopology);
}
