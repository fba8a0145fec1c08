/** The bits of the first word of an app's state or view. */
export enum Control {
  /** Anything but these two is phase C. */
  Phase = 3,
  B = 1,
  F = 2,
  Parity = 4,
  Restart = 8,
  /** In a view: the reader is the sender's parent. */
  Child = 16,
}

/** The numbers in the first word of a state: the parent's port + 1, and the root's clock. */
export enum Field {
  ParentShift = 4,
  ClockShift = 8,
  ClockMask = 0x7fff,
}
