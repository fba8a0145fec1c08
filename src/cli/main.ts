#!/usr/bin/env node
/** The executable. Commands import their machinery only when they run, so that start-up stays quick. */
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { InputError, RigError } from "../errors.ts";
import { printable } from "../text.ts";
import { note } from "./command.ts";
import { addBoards } from "./commands/boards.ts";
import { addBuild } from "./commands/build.ts";
import { addCheck } from "./commands/check.ts";
import { addDemo } from "./commands/demo.ts";
import { addDiff } from "./commands/diff.ts";
import { addExport } from "./commands/export.ts";
import { addFlash } from "./commands/flash.ts";
import { addFuzz } from "./commands/fuzz.ts";
import { addLogs } from "./commands/logs.ts";
import { addRemove } from "./commands/remove.ts";
import { addReplay } from "./commands/replay.ts";
import { addScan } from "./commands/scan.ts";
import { addSend } from "./commands/send.ts";
import { addServe } from "./commands/serve.ts";
import { addSet } from "./commands/set.ts";
import { addSim } from "./commands/sim.ts";
import { addSlowest } from "./commands/slowest.ts";
import { addSweep } from "./commands/sweep.ts";
import { addTape } from "./commands/tape.ts";
import { addTest } from "./commands/test.ts";
import { addWatch } from "./commands/watch.ts";
import { addWiring } from "./commands/wiring.ts";
import { Interrupted } from "./interruption.ts";

const { version, description } = createRequire(import.meta.url)("slopenet/package.json") as {
  version: string;
  description: string;
};
const program = new Command("slopenet").description(description).version(version).exitOverride();

const commands: ((program: Command) => void)[] = [
  addDemo,
  addSim,
  addBuild,
  addFlash,
  addWatch,
  addLogs,
  addSend,
  addSet,
  addTest,
  addDiff,
  addFuzz,
  addCheck,
  addSweep,
  addSlowest,
  addReplay,
  addTape,
  addScan,
  addWiring,
  addBoards,
  addRemove,
  addServe,
  addExport,
];
for (const add of commands) add(program);

function exitStatus(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof Interrupted) return 130;
  if (!(error instanceof InputError || error instanceof RigError)) throw error;
  note(`slopenet: ${error.message.split("\n").map(printable).join("\n")}`);
  return error instanceof InputError ? 2 : 3;
}

// A reader such as `head` may close the pipe early; the run still ends in order.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitStatus(error);
}

// A serial driver can keep Node alive after its port has closed. Leave once all output is out.
process.stdout.write("", () => setTimeout(() => process.exit(), 200).unref());
