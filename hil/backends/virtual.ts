import type { Rig } from "../rig/rig.ts";
import { standIn } from "../virtual/espruino/stand-in.ts";
import type { MachineMaker } from "../virtual/world/machine.ts";
import { World } from "../virtual/world/world.ts";
import type { Bench } from "./bench.ts";
import { attachDevices, type DevicesByBoard, pinsOf } from "./pins.ts";

/** The harness gets a serialport binding, a clock, the power switches and the pins, and nothing else of the world. */
export function benchOn(network: World, rig: Rig, devices: DevicesByBoard = {}): Bench {
  attachDevices(network, rig, devices);
  return {
    backend: "virtual",
    rig,
    clock: network.clock,
    can: { repeat: true, outrunTheClock: true, useWatchdog: true },
    blank: true,
    runId: "v",
    locate: async (board) => ({
      binding: network.binding,
      path: network.path(board),
      baudRate: rig.boards[board].profile.console.baud ?? 115200,
    }),
    powerSwitch: (board) => ({
      by: "the backend",
      slow: false,
      set: async (on) => network.setPower(board, on),
    }),
    pins: (board) => pinsOf(network, rig, board),
    close: async () => network.close(),
  };
}

export function virtualNetwork(
  rig: Rig,
  seed: string,
  paced: boolean,
  machine: MachineMaker = standIn,
): World {
  return new World({
    boards: rig.boards.map((board) => board.profile),
    wires: rig.wires,
    seed,
    paced,
    machine,
  });
}
