import { InputError } from "../../src/errors.ts";
import type { Rig } from "../rig/rig.ts";
import { readImages } from "../virtual/rp2040/images.ts";
import { emulatedPicos } from "../virtual/rp2040/pico.ts";
import type { MachineMaker } from "../virtual/world/machine.ts";
import type { Bench } from "./bench.ts";
import type { DevicesByBoard } from "./pins.ts";
import { benchOn, virtualNetwork } from "./virtual.ts";

/** Each takes 20 MB, and a good part of a core. */
const MOST_BOARDS = 32;

/** `fuzz` opens a bench for each campaign, and should compile the firmware only once. */
let latest: { readonly files: string; readonly machine: MachineMaker } | undefined;

/** Blank boards that each run Espruino's RP2040 firmware in an emulator. */
export function openRp2040(
  rig: Rig,
  seed: string,
  paced: boolean,
  devices?: DevicesByBoard,
): Bench {
  if (rig.boards.length > MOST_BOARDS) {
    throw new InputError(
      `The rp2040 backend runs at most ${MOST_BOARDS} boards, and this rig has ${rig.boards.length}. Use --backend virtual.`,
    );
  }
  const { env } = process;
  const files = JSON.stringify([env.ESPRUINO_RP2040, env.RP2040_BOOTROM]);
  if (latest?.files !== files) latest = { files, machine: emulatedPicos(readImages(env)) };
  return {
    ...benchOn(virtualNetwork(rig, seed, paced, latest.machine), rig, devices),
    backend: "rp2040",
    can: { repeat: true, useWatchdog: true },
  };
}
