/** Learning what the boards run, and holding that against what was asked for. */

import { RigError } from "../../src/errors.ts";
import { agentFor } from "../agent/formats.ts";
import { confirm } from "../agent/identity.ts";
import { buildName, runningChecksum } from "../flash/build-name.ts";
import { kernelOf } from "../flash/build-plan.ts";
import type { FlashOptions } from "../flash/flash.ts";
import { bundleFor, checksum } from "../flash/image.ts";
import type { RunningBoard } from "./running-board.ts";

/**
 * Gives the problems with one board. If a bundle or an app is named, it must run that very build,
 * though an app may have either kernel unless one is named.
 */
export async function attach(
  board: RunningBoard,
  { firmware, app, kernel: asked }: FlashOptions,
): Promise<string[]> {
  const { console } = board;
  const { name, profile } = console.board;
  let crc: number | undefined;
  try {
    board.agent = agentFor(console, await confirm(console));
    board.app = await board.agent.identifyApp();
    crc = await runningChecksum(console);
    board.build = buildName(crc, board);
  } catch (error) {
    if (!(error instanceof RigError)) throw error;
    return [`board ${name}: ${error.message}`];
  }
  const kernel = firmware === undefined ? (asked ?? board.kernel) : kernelOf(firmware);
  const bundle = firmware ?? (app && (await bundleFor(profile, board.hooks, app, kernel)));
  if (bundle === undefined && kernel !== board.kernel) {
    return [
      `board ${name} runs the ${board.kernel} kernel, not ${kernel}. Run \`slopenet flash\` with --kernel ${kernel}.`,
    ];
  }
  if (bundle === undefined || checksum(bundle) === crc) return [];
  const named = buildName(checksum(bundle), {
    kernel,
    app,
    hooks: firmware !== undefined || board.hooks,
  });
  return [`board ${name} runs build ${board.build}, not ${named}. Run \`slopenet flash\`.`];
}

/** The boards that do not run this app, or if none is given, the first board's. */
export function otherApps(boards: readonly RunningBoard[], wanted: FlashOptions["app"]): string[] {
  const { id, name } = wanted ?? boards[0].app ?? { id: undefined, name: "no app" };
  return boards
    .filter(({ app }) => app?.id !== id)
    .map(
      (board) =>
        `board ${board.name} runs ${board.app ? `another app, ${board.app.name}` : "no app"}, where ${name} is expected. Run \`slopenet flash\`.`,
    );
}
