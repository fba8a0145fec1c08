/** Restarting a board, and waiting for it to come back. */
import { z } from "zod";
import { RigError } from "../../src/errors.ts";
import { sleep } from "../clock.ts";
import { literal } from "../console/board-console.ts";
import type { RunningBoard } from "../observe/running-board.ts";

/** A native USB port can take this long to come back. */
const BOOT_MS = 15_000;

/** Sends `noise` on every wire and restarts the program. Gives the number of the boot that ends. */
export async function requestReload({ console }: RunningBoard, noise: string): Promise<number> {
  const bursts = console.board.profile.uarts.map(
    ({ device }) => `${device}.write(${literal(noise)});`,
  );
  try {
    const line = (tag: string): string =>
      `${noise ? bursts.join("") : ""}load();SN.r("${tag}",0,1)`;
    return (await console.request(line)).boot;
  } catch (error) {
    if (!(error instanceof RigError)) throw error;
    throw new RigError(`board ${console.board.name} stopped answering: ${error.message}`);
  }
}

/** Waits for the firmware to answer from a boot other than `old`, and gives it its conditions again. */
export async function awaitBoot(board: RunningBoard, old: number | undefined): Promise<void> {
  const { clock } = board.console;
  let problem = "slopenet did not start";
  for (const deadline = clock.now() + BOOT_MS; clock.now() < deadline; ) {
    await sleep(clock, 25);
    try {
      if (!(await board.console.evaluate("!!global.SN", z.boolean()))) continue;
      if ((await board.exchange()).boot === old) continue;
      board.silence = undefined;
      return;
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      problem = error.message;
    }
  }
  const { name } = board.console.board;
  throw new RigError(`board ${name} did not come back within ${BOOT_MS / 1000} s: ${problem}`);
}
