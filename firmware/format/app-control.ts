/** The bits of the first word of an app's state or view. */
export enum Control {
  /** Anything but B and F is phase C. */
  Phase = 3,
  C = 0,
  B = 1,
  F = 2,
  Parity = 4,
  Restart = 8,
  /** What a view takes from a state. */
  Shared = Phase | Parity | Restart,
  /** In a view: the reader is the sender's parent. */
  Child = 16,
}

/** The numbers in the first word of a state: the parent's port + 1, and the root's clock. */
export enum Field {
  ParentShift = 4,
  ParentMask = 15,
  ClockShift = 8,
  ClockMask = 0x7fff,
  PhaseAndParent = 3 | (ParentMask << ParentShift),
}

/** The word of evidence in a build with `settled`. See `Evidence` in src/apps/state.ts. */
export enum Proof {
  Settled = 1,
  Doubt = 2,
  Moved = 4,
  Reported = 8,
  Waking = 16,
  Flags = 31,
  EpochShift = 5,
}

/** The words of a state that come before any payload of the app's own size. */
export enum StateAt {
  Control,
  Input,
  Down,
}

/** An app's registers, counted from the first. */
export enum AppAt {
  Waves,
  HostInput,
  State,
}

/** The most characters of an app's texts that a board reports. */
export enum Text {
  Failure = 100,
  Output = 200,
}
