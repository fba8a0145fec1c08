/**
 * The operations that update a board. An old build must take a new host's update, so THESE ARE FROZEN.
 * The spare slot is the one that is not running. docs/updates.md has the whole picture.
 */

export enum UpdateOperation {
  /** Answers with the flags and a challenge of three words, whose last is the running build. */
  Status = 16,
  /** Takes a range's first byte and length. Answers with its CRC-32, the spare's size, and the free and erased bytes of Storage. */
  Spare,
  /**
   * Takes a command, its three arguments and a tag of four words, and spends the challenge. Status gives the
   * verdict. The tag is over three parts, each filled with zeros to whole blocks: the spare program (for Check
   * alone), the challenge followed by the board's serial, and the command with its arguments.
   */
  Command,
}

/** All but Confirm are refused on trial, when the spare is the way back. */
export enum Command {
  /** Token. Lets pieces whose first word is the token into the spare. */
  Open,
  /** Token, size and first word. Makes the spare afresh, and opens it. */
  Begin,
  /** Lets no more pieces in, and allows a Switch. */
  Check,
  /** Checksum, T and seconds. Restarts with the spare on trial. */
  Switch,
  /** Keeps the build that is on trial. */
  Confirm,
  /** Erases the spare, compacts Storage and restarts. */
  Tidy,
}

export enum Verdict {
  /** There has been no command since the board started. */
  None,
  Checking,
  Done,
  NoKey,
  WrongTag,
  NotNow,
}

export enum Flag {
  VerdictMask = 7,
  OnTrial = 8,
  /** A bit for each port on which a neighbour is heard. */
  LiveShift = 16,
}

/** The free bytes that a command needs, so that no write makes Espruino compact Storage under running code. */
export enum Room {
  ToSwitch = 160,
  BesideProgram = 256,
}

export enum Spare {
  /** A piece's offset has 14 bits, and counts words. */
  MostBytes = 4 << 14,
  /** The checksum of this much takes a Pico 30 ms. */
  MostSummed = 8192,
}
