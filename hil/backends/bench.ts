import type { Clock } from "../clock.ts";
import type { BindingInterface } from "../ports/binding-types.ts";
import type { Rig } from "../rig/rig.ts";
import type { BackendName } from "./names.ts";

/** Where serialport finds a board's console. */
export interface PortAddress {
  readonly binding: BindingInterface;
  readonly path: string;
  readonly baudRate: number;
  /** Set once the port is open, where it has such lines. */
  readonly lines?: { readonly dtr?: boolean; readonly rts?: boolean };
}

export interface PowerSwitch {
  /** How reports describe it: "switched by ...". */
  readonly by: string;
  /** Whether switching takes real time, during which the other boards must be looked after. */
  readonly slow: boolean;
  set(on: boolean): Promise<void>;
}

/** A board's pins, as instruments on the desk reach them. A pin has Espruino's name, such as `B3` or `LED1`. */
export interface Pins {
  /** From 0 to 1: the board's output or its duty cycle, or else the driven level, or else the pull. Otherwise 0. */
  read(pin: string): number;
  /** Holds a pin at a level from 0 to 1, through restarts and power cuts, until `undefined` lets it go. */
  drive(pin: string, value: number | undefined): void;
}

export interface Capabilities {
  /** One seed gives one run. Nothing from outside, such as a loose cable, can then silence a board. */
  readonly repeat?: boolean;
  /** A run takes far less than the boards' own time, so many are cheap. */
  readonly outrunTheClock?: boolean;
  /** A board that hangs is restarted by its watchdog. */
  readonly useWatchdog?: boolean;
}

/** All that a backend gives the harness: consoles, a clock and perhaps power switches. */
export interface Bench {
  /** Only for reports. To decide anything, ask `can`. */
  readonly backend: BackendName;
  readonly can: Capabilities;
  readonly rig: Rig;
  readonly clock: Clock;
  /** Whether the backend started these boards itself, so that they hold no program yet. */
  readonly blank: boolean;
  /** How often a board that fails to flash has its power cycled and is tried again. By default never. */
  readonly flashRetries?: number;
  /** Begins this run's request tags, so that an earlier run's leftover replies are ignored. */
  readonly runId: string;
  /** Asked again at each reconnection, since a board may come back under another name. */
  locate(board: number): Promise<PortAddress>;
  powerSwitch(board: number): PowerSwitch | undefined;
  /** Only where the boards are virtual or emulated. */
  pins?(board: number): Pins;
  close(): Promise<void>;
}
