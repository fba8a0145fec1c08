import { InputError } from "../../src/errors.ts";
import type { Rig } from "../rig/rig.ts";
import type { Devices } from "../virtual/world/header.ts";
import type { World } from "../virtual/world/world.ts";
import type { Pins } from "./bench.ts";

/** The devices of each board that has any, by the board's name. */
export type DevicesByBoard = Readonly<Record<string, Devices>>;

function findPin(world: World, rig: Rig, board: number, name: string): string {
  const header = world.header(board);
  const pin = header.find(name);
  if (pin) return pin;
  const { pins, aliases } = header.pinout;
  const { name: boardName, profile } = rig.boards[board];
  throw new InputError(
    `Board "${boardName}" (${profile.id}) has no pin "${name}". Its pins are ${[...aliases.keys(), ...pins].join(", ")}.`,
  );
}

export function pinsOf(world: World, rig: Rig, board: number): Pins {
  return {
    read: (pin) => world.level(board, findPin(world, rig, board, pin)),
    drive(pin, value) {
      if (value !== undefined && !(typeof value === "number" && value >= 0 && value <= 1))
        throw new InputError(`A pin's level is a number from 0 to 1, and ${value} is not.`);
      world.header(board).drive(findPin(world, rig, board, pin), value);
    },
  };
}

export function attachDevices(world: World, rig: Rig, byBoard: DevicesByBoard): void {
  const names = rig.boards.map(({ name }) => name);
  for (const [name, devices] of Object.entries(byBoard)) {
    const board = names.indexOf(name);
    const refuse = (problem: string): never => {
      throw new InputError(`The devices of board "${name}": ${problem}.`);
    };
    if (board < 0) refuse(`there is no such board. The rig has ${names.join(", ")}`);
    const { i2c = [], spi = [], ...others } = devices;
    if (!Array.isArray(i2c) || !Array.isArray(spi) || Object.keys(others).length > 0)
      refuse('give a list as "i2c", as "spi" or as both, and nothing else');
    const addresses = i2c.map(({ address }) => address);
    for (const [at, address] of addresses.entries()) {
      if (address !== (address & 127))
        refuse(`an I2C address is from 0 to 127, and ${address} is not`);
      if (addresses.indexOf(address) !== at) refuse(`two have the I2C address ${address}`);
    }
    for (const { select, transfer } of spi) {
      if (typeof transfer !== "function") refuse('an SPI device needs a function "transfer"');
      if (select !== undefined) findPin(world, rig, board, select);
    }
    world.header(board).devices = devices;
  }
}
