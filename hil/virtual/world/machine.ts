/** All that the world knows of a chip. */
import type { BoardProfile } from "../../rig/profile.ts";
import type { Header } from "./header.ts";
import type { Line } from "./line.ts";
import type { Scheduler } from "./scheduler.ts";

/** Where a cable plugs in. The machine takes bytes from `incoming`, and the world sets `outgoing`. */
export interface Socket {
  readonly incoming: Line;
  outgoing: Line | undefined;
}

/** What instruments on the desk would show. The harness must use the console instead. */
export interface Readings {
  readonly led: boolean;
  /** Processor time spent working since the machine was made. */
  readonly busyMs: number;
  /** The device that has the console, such as `USB` or `Serial1`, if the machine can tell. */
  readonly console?: string;
}

/** A machine runs by setting alarms on the world's scheduler. It begins blank, powered and started. */
export interface Machine {
  /** In the order of the profile's UARTs. */
  readonly uarts: readonly Socket[];
  /** Native USB goes away with the chip. A bridge chip has power of its own, and a speed that must match. */
  readonly console: Socket & { readonly isUsb: boolean };
  readonly header: Header;
  readonly serial: string;
  readonly powered: boolean;
  /** Called when power goes or the chip restarts. */
  onHalt: () => void;
  /** What is in flash survives. */
  setPower(on: boolean): void;
  /** Whether a program on the host is reading the console. */
  setHostReads(reads: boolean): void;
  readings(): Readings;
  /** What a meter on a pin would show, from 0 to 1. */
  level(pin: string): number;
}

export type MachineMaker = (profile: BoardProfile, scheduler: Scheduler, seed: string) => Machine;
