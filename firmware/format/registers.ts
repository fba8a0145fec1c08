/**
 * The register file: all of a board's mutable state, as 32-bit words. Any word may hold any value.
 * These are enums because esbuild folds enum members into the firmware as plain numbers.
 */

/** Words at fixed places. */
export enum Reg {
  /** Records written, and records that the host has taken. */
  Head,
  Tail,
  /** Counts down each T. At a multiple of Size.LeaseTicks, the host's modes and wire faults end. */
  Lease,
  Mode,
  /** Milliseconds to sit on the turns before each activation; 0 unless slowed. */
  Slow,
  /** Lets a paused board activate once: 2 + the coin. */
  Step,

  Ticks,
  Random,
  Tag,
  OldTag,
  /** A bit for each port whose turn is with the neighbour. */
  Waiting,
  /** Periods left of listening at boot and of waiting for the parent's port; slow ticks left of running unpaced. */
  Listen,
  Grace,
  Hurry,

  // A poll reads from here to Live.
  /** Counts changes to the height, to being a root and to being a crash. */
  Changes,
  ChangedAt,
  /** When a port last became live or ceased to be. */
  RewiredAt,
  /** Timeouts since the last activation. At a short T, its upper bits count the ticks. */
  Stalls,
  /** While positive, the timer is stretched. Counts down with the periods. */
  Slack,
  /** Whether the latest activation found the node safe. */
  Safe,

  // A trace record is a copy from here to the last port's View.
  /** The board's clock in milliseconds, at the last record or poll. */
  Now,
  /** Counts writes to Node. Its low byte stamps each frame. */
  Steps,
  Node,
  /** A bit for each live port. */
  Live,
  /** A Cause, and from bit 8 a bit for each port that came or went since the last record. */
  Info,
  /** Node, before the last write. */
  Before,

  /** Where the per-port words begin. */
  Ports,
}

/** Rows of one word a port: word `Reg.Ports + row * ports + port`. */
export enum Row {
  View,
  /** Periods until the port is no longer heard. */
  Heard,
  /** Times that bytes were thrown away, and frames that bore the board's own tag. */
  Rejected,
  Echoes,
  Mine,
  Theirs,
  /** Bytes waiting in the receive buffer. */
  Fill,
  /** Percentages, a byte each from the lowest: loss, bit flips, duplicates, noise. */
  Damage,
  DelayMs,
  Count,
}

export enum Mode {
  Record = 1,
  /** Do not activate while the record buffer is full. */
  Lossless = 2,
  /** Pass turns without activating. */
  Paused = 4,
  /** Neither hear nor send. */
  Frozen = 8,
  /** Give the app the host's input instead of its own. */
  Input = 16,
}

/** Why Node was written. */
export enum Cause {
  /** 0 and 1: an activation, with that coin. */
  Join = 2,
  Fault = 3,
}

/** The fields of Reg.Info. */
export enum Info {
  CauseMask = 255,
  PortsShift = 8,
}

/** Where each percentage lies in a Row.Damage word. */
export enum DamageField {
  Loss = 0,
  BitFlip = 8,
  Duplicate = 16,
  Noise = 24,
  Mask = 255,
}

export enum Size {
  /** After the rows come the frame being sent, and then a receive buffer for each port. */
  FrameWords = 3,
  /** Part of a frame, and then a chunk. Longer chunks are taken in pieces. */
  BufferWords = 9,
  Records = 16,
  /** Activations stop this far short of a full record buffer, to leave room for faults. */
  SpareRecords = 4,
  LeaseTicks = 64,
  /** The T of machine code is so short that a host could not keep up with the other. */
  NativeLeaseTicks = 256,
}

/** Changes whenever the layout, the frame or the console requests do. */
export enum Format {
  Version = 1,
}

export function registerCount(ports: number): number {
  return Reg.Ports + Size.FrameWords + ports * (Row.Count + Size.BufferWords);
}

export function portRegister(row: Row, ports: number, port: number): number {
  return Reg.Ports + row * ports + port;
}
