/** How JavaScript and the machine code of a native build talk. docs/native.md has the whole picture. */
// biome-ignore-all lint/style/useLiteralEnumMembers: esbuild folds these too

/** Why the machine code is called. Below these, the number is a port that has received bytes. */
export enum Entry {
  Tick = 8,
  Timer,
  /** The app has taken its step, so the activation can be committed. */
  AppDone,
  Fault,
  /** Runs Chaskey on the first eight words of the inbox. */
  Absorb,
  /** And the next, for coins 0 and 1. */
  Kernel,
}

/** What the machine code leaves for JavaScript to do, which does the highest first. */
export enum Action {
  /** It enters the machine code again, so it must be the last. */
  App,
  Packet,
  Stir,
  Led,
  Timer,
  /** Each port has two: to write a frame, and to write a damaged one, which may be delayed. */
  Ports,
  Count = Ports + 2 * Entry.Tick,
}

export enum Box {
  /** So no call completes more than one of the relay's packets. */
  InBytes = 32,
  /** The inbox also takes the kernel's views. */
  InWords = 16,
  /** A damaged frame at its longest, or a piece and three short packets. */
  OutBytes = 80,
}

/** The words just before the machine code. They are no registers: each is a constant, or lasts one call. */
export enum Exchange {
  // JavaScript writes these once.
  /** How many words come before the exchange. */
  Offset,
  Registers,
  Ports,
  Period,
  Salt,
  OwnsLed,

  // The machine code writes these.
  /** One less than the number of bytes that the port must have before another call is worth making. */
  LastWanted,
  TimerMs,
  Led,
  Node,
  Coin,
  /** The ports by which a packet came and is to leave, and its eight words. */
  From,
  To,
  Packet,
  /** Bytes, each an Action. */
  Actions = Packet + 8,
  /** Bytes: how much each port's outbox holds. */
  Lengths = Actions + ((Action.Count + 3) >> 2),
  Inbox = Lengths + Entry.Tick / 4,
  Outboxes = Inbox + Box.InWords,
  Words = Outboxes + (Entry.Tick * Box.OutBytes) / 4,
}

/** The native build's `IMAGE`, which becomes constants. Offsets count from the end of the exchange. */
export interface ImageConstants {
  /** The size of the code and its tables. */
  readonly unpacked: number;
  readonly packed: string;
  readonly packedAt: number;
  /** In base64. */
  readonly unpacker: string;
  readonly unpackerAt: number;
  readonly bytes: number;
}
