import type { BoardProfile } from "../../rig/profile.ts";
import { type Pinout, pinoutOf } from "./pinout.ts";

/** A chip on a board's I2C bus. */
export interface I2cDevice {
  /** Seven bits, as `writeTo` takes it. */
  readonly address: number;
  /** Gets the bytes of one write. */
  write?(bytes: Uint8Array): void;
  /** Gives the bytes for one read. The board takes as many as it asked for, and any that are missing are 255. */
  read?(): ArrayLike<number>;
}

/** A chip on a board's SPI bus. */
export interface SpiDevice {
  /** The pin that selects it when low. With none, it is always selected. */
  readonly select?: string;
  /** Gets a byte, and gives the one that goes back meanwhile. `index` counts from 0 at each selection. */
  transfer(byte: number, index: number): number | undefined;
}

export interface Devices {
  readonly i2c?: readonly I2cDevice[];
  readonly spi?: readonly SpiDevice[];
}

/** What an I2C bus that nobody pulls down reads as. */
export const IDLE_BYTE = 255;

export const isHigh = (level: number): boolean => level >= 0.5;

/** What is attached to a board's pins. It is outside the chip, so it outlives restarts and power cuts. */
export class Header {
  readonly pinout: Pinout;
  devices: Devices = {};
  onDrive: (pin: string) => void = () => {};
  private readonly levels = new Map<string, number>();
  /** The selected SPI devices, and how many bytes each has had since. */
  private readonly selected = new Map<SpiDevice, number>();

  constructor(profile: BoardProfile) {
    this.pinout = pinoutOf(profile);
  }

  /** A pin's own name, as `B2` is for `LED1`, which every other method takes. */
  find(name: string): string | undefined {
    const { pins, aliases } = this.pinout;
    return pins.includes(name) ? name : aliases.get(name);
  }

  /** From 0 to 1, or undefined if nothing outside drives the pin. */
  driven(pin: string): number | undefined {
    return this.levels.get(pin);
  }

  drive(pin: string, level: number | undefined): void {
    if (level === undefined) this.levels.delete(pin);
    else this.levels.set(pin, level);
    this.onDrive(pin);
  }

  i2cAt(address: number): I2cDevice | undefined {
    return this.devices.i2c?.find((device) => device.address === address);
  }

  /** The chip tells whether it holds a pin low, whenever that may have changed. */
  holdLow(pin: string, low: boolean): void {
    for (const device of this.devices.spi ?? []) {
      if (device.select === undefined || this.find(device.select) !== pin) continue;
      if (!low) this.selected.delete(device);
      else if (!this.selected.has(device)) this.selected.set(device, 0);
    }
  }

  /** The chip has let go of every pin. */
  release(): void {
    this.selected.clear();
  }

  /** One byte each way on the SPI bus. If no device answers, it reads 0. */
  transfer(byte: number): number {
    let answer = 0;
    for (const device of this.devices.spi ?? []) {
      const index = this.selected.get(device);
      if (index === undefined && device.select !== undefined) continue;
      this.selected.set(device, (index ?? 0) + 1);
      answer |= device.transfer(byte, index ?? 0) ?? 0;
    }
    return answer & 255;
  }
}
