import { realpathSync } from "node:fs";

/** Two commands, each a program and its arguments, or else a person. */
export type PowerControl =
  | "prompt"
  | { readonly on: readonly string[]; readonly off: readonly string[]; readonly withinMs: number };

/** How the host reaches one board. */
export interface Hookup {
  /** A device path, `COMn` or `tcp://host:port`. */
  readonly port?: string;
  /** The USB socket that the board is plugged into, which counts for more than `port`. */
  readonly socket?: string;
  readonly baud?: number;
  readonly dtr?: boolean;
  readonly rts?: boolean;
  readonly power?: PowerControl;
}

/** What only a board with a cable of its own has. */
export const CABLE_KEYS = ["port", "socket", "baud", "dtr", "rts"] as const;

export function isTcp(port: string): boolean {
  return /^tcp:/i.test(port);
}

/** One name for all the names of a device. A Windows port is no file, and is never looked up as one. */
export function deviceOf(port: string): string {
  const windows = /^(?:\\\\\.\\)?(COM\d+):?$/i.exec(port);
  if (windows) return windows[1].toUpperCase();
  if (isTcp(port)) return port.toLowerCase().replace(/\/$/, "");
  // macOS offers each device under two names.
  const path = port.replace(/^\/dev\/cu\./, "/dev/tty.");
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** Puts COM9 before COM10. */
export const byNumber: (a: string, b: string) => number = new Intl.Collator("en", {
  numeric: true,
}).compare;
