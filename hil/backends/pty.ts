import { wallClock } from "../clock.ts";
import type { Rig } from "../rig/rig.ts";
import type { Bench } from "./bench.ts";
import { hostBinding } from "./physical-ports.ts";
import type { DevicesByBoard } from "./pins.ts";
import { serveBoards } from "./serve.ts";
import { benchOn, virtualNetwork } from "./virtual.ts";

/** Blank virtual boards in real time, reached through serialport's native binding. */
export async function openPty(rig: Rig, seed: string, devices?: DevicesByBoard): Promise<Bench> {
  const virtual = benchOn(virtualNetwork(rig, seed, true), rig, devices);
  const { paths, powerSwitch, close } = await serveBoards(virtual);
  return {
    backend: "pty",
    rig,
    clock: wallClock,
    can: { useWatchdog: true },
    blank: true,
    runId: "p",
    locate: async (board) => ({
      binding: hostBinding,
      path: paths[board],
      baudRate: rig.boards[board].profile.console.baud ?? 115200,
    }),
    powerSwitch,
    pins: virtual.pins,
    close,
  };
}
