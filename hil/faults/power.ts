/** Faults that stop or restart a board. Without a switch, or for a relay that the host needs, the firmware imitates a loss of power. */

import { RigError } from "../../src/errors.ts";
import type { PowerSwitch } from "../backends/bench.ts";
import { cutOff } from "../cable/site.ts";
import { sleep } from "../clock.ts";
import type { RunningBoard } from "../observe/running-board.ts";
import type { WatchedRig } from "../observe/watched-rig.ts";
import { together } from "../together.ts";
import { hooked, requireLeases } from "./unsupported.ts";

/** A native USB port can take this long to come back. */
const BOOT_MS = 15_000;

/** Restarts the program with empty memory, behind a burst of `noise` on every wire. */
export async function reboot(rig: WatchedRig, board: RunningBoard, noise: string): Promise<void> {
  if (board.power !== "on") return;
  if (board.overLinks) hooked(board);
  // Relays restart one by one. All stop first, so that no old state is handed on to a new boot.
  await rig.site.inTurn(() => rig.leases.keepIfSlow(() => quiesce(rig, board)));
  await rig.site.inTurn(async () => {
    await rig.leases.renewOverLinks();
    board.conditions.frozen = false;
    await reload(rig, board, noise);
    rig.disturbed({ boards: [board.index], text: "rebooted" });
  });
}

/** Switches boards together, but slow switches one by one: an operator reads one prompt at a time. */
export async function setPowers(
  rig: WatchedRig,
  boards: readonly RunningBoard[],
  on: boolean,
): Promise<string[]> {
  const slow = boards.filter(({ index }) => rig.bench.powerSwitch(index)?.slow);
  const quick = boards.filter((board) => !slow.includes(board));
  const jobs = quick.map((board) => setPower(rig, board, on));
  for (const board of slow) {
    await Promise.allSettled(jobs);
    // Power goes back on for as many boards as possible, but an error ends the switching off.
    if (!on) await Promise.all(jobs);
    jobs.push(setPower(rig, board, on));
  }
  return [...new Set(await together(jobs))];
}

/** Says how it was done: "switched by ..." or "imitated by the firmware". */
export function setPower(rig: WatchedRig, board: RunningBoard, on: boolean): Promise<string> {
  return rig.site.inTurn(() => switchPower(rig, board, on));
}

/** The board's switch, unless using it would leave the host no way to another board, even one that is off. */
function usableSwitch({ bench, boards }: WatchedRig, board: RunningBoard): PowerSwitch | undefined {
  const isOff = (index: number): boolean => index === board.index || boards[index].power === "off";
  const isNeeded =
    board.power === "on" ? cutOff(bench.rig, isOff).length > 0 : board.power === "imitated";
  return isNeeded ? undefined : bench.powerSwitch(board.index);
}

async function switchPower(rig: WatchedRig, board: RunningBoard, on: boolean): Promise<string> {
  const power = usableSwitch(rig, board);
  if (!power) hooked(board);
  if (!power && !on) requireLeases(rig);
  if (on && board.power !== "on") {
    await rig.leases.renewOverLinks();
    board.conditions.frozen = false;
    if (power) {
      await flip(rig, board, power, true);
      await boot(rig, board);
    } else await reload(rig, board, "");
    board.power = "on";
  } else if (!on && board.power === "on") {
    if (!power) board.conditions.frozen = true;
    await rig.leases.keepIfSlow(() => (power ? quiesce(rig, board) : board.renew()));
    board.power = power ? "off" : "imitated";
    if (power) {
      await board.console.disconnect();
      await flip(rig, board, power, false);
    }
  }
  rig.disturbed({ boards: [board.index], text: on ? "power on" : "power off" });
  return power ? `switched by ${power.by}` : "imitated by the firmware";
}

/**
 * If the switch is slow, as a person or a program is, the boards are polled meanwhile. Even an
 * interruption waits for it, or a switch might go off after the tidying up had turned it on.
 */
async function flip(
  rig: WatchedRig,
  board: RunningBoard,
  power: PowerSwitch,
  on: boolean,
): Promise<void> {
  board.switching = true;
  try {
    let over = false;
    const flipped = power.set(on).finally(() => {
      over = true;
    });
    const polling = power.slow && rig.watch(Number.POSITIVE_INFINITY, () => over);
    await together<unknown>([flipped, polling]);
  } finally {
    board.switching = false;
  }
}

/** Takes a traced board's last records before it loses them. */
async function quiesce(rig: WatchedRig, board: RunningBoard): Promise<void> {
  if (!board.conditions.traced && !(board.carriesPackets && board.hooks)) return;
  board.conditions.frozen = true;
  await board.renew();
  await rig.tracing?.drain(board.index);
}

async function reload(rig: WatchedRig, board: RunningBoard, noise: string): Promise<void> {
  await rig.tracing?.drain(board.index);
  await boot(rig, board, () => board.required(board.agent.restart(noise, board.conditions)));
}

/** @param cause restarts the board, and gives the number of the boot that it ended */
async function boot(
  rig: WatchedRig,
  board: RunningBoard,
  cause?: () => Promise<number>,
): Promise<void> {
  board.booting = true;
  try {
    await rig.leases.keepDuring(async () => {
      const old = await cause?.();
      rig.tracing?.expectBoot(board.index);
      await awaitBoot(board, old);
    });
  } finally {
    board.booting = false;
  }
}

/** Waits for the firmware to answer from a boot other than `old`, and gives it its conditions again. */
async function awaitBoot(board: RunningBoard, old: number | undefined): Promise<void> {
  const { clock } = board.console;
  let problem = "slopenet did not start";
  for (const deadline = clock.now() + BOOT_MS; clock.now() < deadline; ) {
    await sleep(clock, 25);
    try {
      if (!(await board.agent.hasStarted(board.conditions))) continue;
      if ((await board.exchange()).boot === old) continue;
      board.silence = undefined;
      return;
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      problem = error.message;
    }
  }
  throw new RigError(
    `board ${board.name} did not come back within ${BOOT_MS / 1000} s: ${problem}`,
  );
}
