import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, RigError } from "../../src/errors.ts";
import { duration, printable } from "../../src/text.ts";
import type { PowerControl } from "../rig/hookup.ts";
import type { PowerSwitch } from "./bench.ts";

const COMPLAINT_CHARS = 500;
/** A daemon that the command started may hold its stderr open for ever. */
const LAST_WORDS_MS = 200;

/** The person at the desk. */
export interface Operator {
  readonly input: NodeJS.ReadableStream;
  readonly note: (line: string) => void;
  /** Ends a wait for the person. */
  readonly signal?: AbortSignal;
}

async function run([program, ...args]: readonly string[], cwd: string, ms: number): Promise<void> {
  const child = spawn(program, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  let complaint = "";
  child.stderr.on("data", (chunk) => {
    complaint = `${complaint}${chunk}`.slice(-COMPLAINT_CHARS);
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const deadline = AbortSignal.timeout(Math.ceil(ms));
  try {
    const [status, signal] = await once(child, "exit", { signal: deadline });
    if (status === 0) return;
    await Promise.race([closed, delay(LAST_WORDS_MS)]);
    throw new Error(`it ended with ${signal ?? `status ${status}`}. ${complaint}`.trim());
  } catch (error) {
    const reason = deadline.aborted ? `it did not end within ${duration(ms)}` : messageOf(error);
    throw new RigError(`the power command "${[program, ...args].join(" ")}" failed: ${reason}`);
  } finally {
    if (child.pid !== undefined) child.kill("SIGKILL");
    child.stderr.destroy();
  }
}

async function ask(request: string, { input, note, signal }: Operator): Promise<void> {
  // After an interruption nobody is kept waiting, but the person still hears what is left to do.
  note(signal?.aborted ? `${request}.` : `${request}, then press Enter.`);
  signal?.throwIfAborted();
  // Not as a terminal, so that Ctrl-C stays a signal.
  const lines = createInterface({ input, terminal: false, signal });
  const answered =
    input.readable &&
    (await new Promise((resolve) => {
      lines.once("line", () => resolve(true)).once("close", () => resolve(false));
    }));
  lines.close();
  signal?.throwIfAborted();
  if (!answered)
    throw new RigError("power: prompt needs a person at a terminal, and stdin has ended");
}

/** @param folder where commands run: the rig file's */
export function powerSwitchFor(
  control: PowerControl,
  board: string,
  folder: string,
  operator: Operator,
): PowerSwitch {
  if (control === "prompt") {
    return {
      by: "the operator",
      slow: true,
      set: (on) => ask(`${on ? "Plug in" : "Unplug"} board ${printable(board)}`, operator),
    };
  }
  return {
    by: "a command",
    slow: true,
    set: (on) => run(on ? control.on : control.off, folder, control.withinMs),
  };
}
