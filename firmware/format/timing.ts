/**
 * How long the firmware's countdowns run. A tick comes every T. Each countdown is masked as it
 * counts, so that a corrupt one still ends soon.
 */

/** Every fourth tick also blinks the LED, stirs the coins, and counts down Hurry and Slack. */
export enum SlowTick {
  Ticks = 4,
  Mask = Ticks - 1,
}

/** A board runs unpaced for this long after a sign that an election is on. It is its own mask. */
export enum Hurry {
  SlowTicks = 15,
}

/** A booting board listens for 8 ticks and three random bits more. */
export enum Listen {
  LeastTicks = 8,
  RandomShift = 16 - 3,
  TicksOnceHeard = 2,
  Mask = 15,
}

/** These two count down from about Frame.DeadTicks. */
export enum Countdown {
  GraceMask = 15,
  HeardMask = 31,
}

/** The timer is longer by its own length for each 64 ticks in Reg.Slack. */
export enum Slack {
  /** Every 16th timeout without an activation stretches it. */
  StallsMask = 15,
  StretchShift = 6,
  StretchMask = 3,
  MostUnstretched = (1 << StretchShift) - 1,
  /** One slow tick short of the next stretch. */
  Twofold = (2 << StretchShift) - 4,
  Threefold = (3 << StretchShift) - 4,
  Limit = 3 << StretchShift,
}

/** The pause before a paced activation, in tenths of T. */
export enum Pace {
  Alone = 6,
  WithApp = 2,
  Whole = 10,
}

/**
 * Machine code allows so short a T that a board would still be busy at rest. Where T is shorter than
 * this period, a board's pause and its timeouts go by this one instead.
 */
export enum Rest {
  LeastPeriodMs = 55,
  /** The same for a board in a hurry: a pause, and a little more. */
  HurriedMs = 40,
  /** At rest, a board acts more often than this unless a frame is lost. */
  OverdueMs = 90,
  /** From this bit on, Reg.Stalls counts the ticks since the last activation. */
  TicksShift = 12,
  /** After so many, frames are repeated only at every other tick. */
  BusyTicks = 32,
  /** A port that is silent for longer than this has lost a frame. */
  MostSilentTicks = 8,
}

export enum Limit {
  /** A mask on the delays that the host asks for. */
  DelayMs = 1023,
  WatchdogSeconds = 8,
}
