import { join as shellLine } from "shlex";
import type { Kernel } from "../../firmware/format/settings.ts";

/** How a rig was named on the command line. */
export interface RigArguments {
  readonly rig: string;
  readonly backend?: string;
  readonly board?: string;
  readonly firmware?: string;
  readonly app?: string;
  readonly kernel?: Kernel;
  readonly periodMs?: number;
  readonly flash?: boolean;
  readonly key?: string;
  readonly oneCable?: boolean;
}

/** The command that runs a scenario file just as its campaign ran. */
export function replayCommand(file: string, seed: string, named: RigArguments): string {
  const { rig, backend, board, firmware, app, kernel, key } = named;
  const period = named.periodMs?.toString();
  const options = Object.entries({
    rig,
    backend,
    board,
    firmware,
    app,
    kernel,
    period,
    key,
    seed,
  }).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
  const path = file.startsWith("-") ? `./${file}` : file;
  const noFlash = named.flash === false ? ["--no-flash"] : [];
  const oneCable = named.oneCable ? ["--one-cable"] : [];
  return shellLine(["slopenet", "test", path, ...options, ...noFlash, ...oneCable, "--diff"]);
}
