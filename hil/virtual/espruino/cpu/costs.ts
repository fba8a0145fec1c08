import type { BoardProfile } from "../../../rig/profile.ts";

/** What the interpreter's work costs, in passes of `for(i=0;i<n;i++)x=k`. */
export interface Weights {
  /** A token that is executed. */
  readonly token: number;
  /** On top of that, finding a variable or a property. */
  readonly lookup: number;
  /** On top of that, applying an operator. */
  readonly operator: number;
  /** Any call. */
  readonly call: number;
  /** On top of that, calling a method, which mostly means a search of the built-ins. */
  readonly method: number;
  /** A token that is parsed but not executed, as in the unused side of `&&` or `?:`. */
  readonly parsed: number;
  /** A token in a braced block that is passed over by counting brackets. */
  readonly scanned: number;
  /** A character of source, however it is passed. */
  readonly character: number;
  /** An element handled by a built-in such as `E.CRC32`. */
  readonly element: number;
  /**
   * Searching the free list for a run of blocks, as `btoa` and `atob` do for a long result. This is the
   * mean of 3,000 calls. Memory fragments, so it is too much for a board that has just started.
   */
  readonly flatString: number;
  /** The idle loop's own work around a timer's callback or a listener. */
  readonly callback: number;
}

/** Fitted on the emulated RP2040 by test/hil/virtual/fit-costs.ts; docs/virtual-board.md has the method. */
export const WEIGHTS: Weights = {
  token: 0.0729,
  lookup: 0.047,
  operator: 0.0212,
  call: 0.224,
  method: 0.325,
  parsed: 0.0214,
  scanned: 0.00686,
  character: 0.00339,
  element: 0.0201,
  flatString: 9.17,
  callback: 1.05,
};

/**
 * What these take beyond any call, as test/hil/virtual/native-costs.test.ts measures it. A call of
 * machine code takes less, because it makes no scope and no variable for each argument.
 */
export const EXTRA_PASSES = { getTime: 0.15, changeInterval: 0.35, nativeCall: -0.28 } as const;

/** The longest result that was measured to need no such search. */
export const FLAT_STRING_CHARACTERS = 32;

/** The Espruino Pico's: the 7,686 instructions of a pass, by an estimated table of their cycles. */
const DEFAULT_CYCLES_PER_PASS = 14_300;

export function cyclesPerPass(profile: BoardProfile): number {
  return profile.cyclesPerPass ?? DEFAULT_CYCLES_PER_PASS;
}

export function msPerPass(profile: BoardProfile): number {
  return cyclesPerPass(profile) / profile.cpuMHz / 1000;
}

/** Metered code counts in whole ticks, which V8 adds faster than fractions. */
export const TICKS_PER_PASS = 200;
