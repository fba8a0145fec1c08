import { z } from "zod";
import { Trial } from "../../firmware/format/slots.ts";
import { RigError } from "../../src/errors.ts";
import type { Bench } from "../backends/bench.ts";
import { sleep } from "../clock.ts";
import type { BoardConsole } from "../console/board-console.ts";

const TRIES = 20;

/** Espruino defers `reset()` and `load()`, and would run and then forget whatever was sent right after. */
export async function restart(
  console: BoardConsole,
  how: "reset" | "load",
  first = "",
): Promise<void> {
  await console.evaluate(`(${first}global.SN_OLD=1,${how}(),0)`, z.unknown());
  for (let attempt = 0; attempt < TRIES; attempt++) {
    await sleep(console.clock, 50);
    if (await console.evaluate("!global.SN_OLD", z.boolean())) return;
  }
  throw new RigError(`${how}() had no effect`);
}

/**
 * Ends the program, which runs from the flash that is about to change. `reset()` frees the console to
 * fall back to a link UART, so it is pinned again.
 */
export async function stop(console: BoardConsole): Promise<void> {
  // After the reset, nothing would feed the watchdog of a build on trial.
  await restart(console, "reset", `global.SN_TRIAL&&E.enableWatchdog(${Trial.WatchdogSeconds}),`);
  const { device } = console.board.profile.console;
  await console.evaluate(`E.setConsole("${device}",{force:true})||0`, z.unknown());
}

/** Does nothing to a board that has no switch. */
export async function cyclePower(bench: Bench, console: BoardConsole): Promise<void> {
  await console.disconnect();
  for (const on of [false, true]) await bench.powerSwitch(console.index)?.set(on);
}
