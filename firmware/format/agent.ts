/** The operations by which the host watches and tests a board of format 1 over the links. Arguments are words. */
export enum Ask {
  /**
   * Takes the CRC-32 of the last four words of an earlier answer, and leaves them out if they still have it.
   * Gives Now, Steps, Node and the flags, and then the boot's number, Changes, ChangedAt and RewiredAt.
   */
  Status = 1,
  /** Gives Row.Rejected and Row.Echoes. */
  Tallies,
  /** Gives what `SN.A()` does, or a space. */
  App,
  /** Gives what `SN.a` does. */
  AppStatus,
  /** Takes cases: `Case` fields, a node and its views. Gives a word for each. */
  Kernel,

  // The rest need the hooks. These four begin with a lease, and all but Write give the whole status.
  Lease,
  /** Takes a word, a mask of the bits to keep, and the bits to flip, for each edit. It acts just after its answer. */
  Write,
  /** Takes the value of Reg.Step. */
  Step,
  /** Drops the records if the board has taken at least this many steps. */
  Record,
  /** Takes a record's number and a count. Gives the boot's number, Head, the time and the records. */
  Records,
  /** Takes a count of bytes and the bytes, and sends them on every wire. */
  Noise,
  /** Takes a boot's number, with a mode as its low bits. That boot ends, and any other takes the mode. Gives the boot's number. */
  Restart,
}

/** The flags of a status. */
export enum Flags {
  Safe = 1,
  Stalling = 2,
  LiveShift = 8,
}

/** A lease is the mode, the slow-down and a count in one word, the app's input, and that many words of wire faults. */
export enum Lease {
  ModeBits = 5,
  ModeMask = (1 << ModeBits) - 1,
  SlowMask = 0xffff,
  CountShift = 24,
  /** A poll of a large rig takes seconds, so the board itself renews such a lease for this long. */
  KeptSeconds = 60,
  RenewalTicks = 4,
}

export enum Edit {
  Words = 3,
  /** In place of a word: noise, from the word that is given as the mask on, with the bits to flip as its seed. */
  Scramble = -1,
}

/** The fields of a case's first word. */
export enum Case {
  CountMask = 15,
  CoinShift = 4,
  LiveShift = 5,
}
