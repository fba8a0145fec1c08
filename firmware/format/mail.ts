/**
 * Messages and the setting cross one wire at a time, in packets of relay.ts that go forward as Kind.Answer
 * and have no route. The 14 bits of offset and tag hold `Note`. docs/messages.md has the whole picture.
 */

export enum Note {
  /** Relay.Sync and Kind.Answer. */
  Head = 0x3005a,
  /** The number of a piece. The bits below it tell a note from the host's packets. */
  PieceShift = 18,
  HeadMask = (1 << PieceShift) - 1,
  PieceMask = 7,
  IsReply = 1 << 21,
  IsDown = 1 << 22,
  /** 0 for messages, and 1 for the setting. */
  ServiceShift = 31,
  OfSetting = 1 << ServiceShift,
  /** A piece is the last five words of data. */
  PieceAt = 2,
  PieceWords = 5,
}

export enum MailOperation {
  /** Gives the board's id, a ticket and the lengths of both queues. Hooks add a count of deliveries, and the latest few. */
  Status = 32,
  /** Takes the ticket, an address and a `Json`. Gives a `Receipt`. */
  Post,
  /** Takes a record's checksum. Gives the board's record, or one word if it has that one or none. */
  ReadSetting = 40,
  /** Takes a version to exceed and a `Json`. Gives 1 if the board took it. */
  WriteSetting,
  /** These two hear notes. No request can name them. */
  HearMail = 256,
  HearSetting,
}

/** A message or a setting is JSON, filled with spaces. */
export enum Json {
  Bytes = 72,
  Words = Bytes / 4,
}

/** Any other address is a board's id. The host is 0. */
export enum Address {
  Leader = -1,
  All = -2,
}

/** The words of a message. */
export enum Letter {
  /** Drawn afresh by each board that queues it. */
  Key,
  From,
  To,
  LastPiece,
  HopsLeft,
  /** When it left the leader, or earlier, by the clock of the board that holds it. This begins piece 1. */
  Born,
  Text,
  Words = 25,
}

/**
 * A piece's first word is the letter's key for piece 0, and then the receiver's ticket. A reply repeats that
 * word, and goes on with these.
 */
export enum ReplyAt {
  Ticket = 2,
  Clock,
  Receipt,
}

export enum Receipt {
  /** The queue has no room. */
  Full,
  Taken,
  /** The ticket is used up, perhaps by this very letter, which must not be offered here again. */
  Spent,
}

/** A queue, and how far its first letter has got. */
export enum Lane {
  First,
  Count,
  /** A bit for each port that has had the letter, and `Mail.Here`. */
  Served,
  Piece,
  /** 0 while the piece is still to be sent, and then 1 more than the ticks without a reply. */
  Waits,
  Port,
  Ticket,
  /** `Letter.Born` by the receiver's clock. */
  Born,
  Letters,
}

export enum Queue {
  Slots = 5,
  /** A board's own letters leave a slot for those that it passes on. */
  OwnSlots = Slots - 1,
}

/** The registers of messages. A checksum of them all follows the last inbox. */
export enum MailAt {
  /** The way by which letters last came down, when the last did, and when one last came by another way. */
  Source,
  LastAt,
  OtherAt,
  HostTicket,
  Up,
  /** Lane.Letters, and then Queue.Slots of Letter.Words. */
  LaneWords = 8 + 5 * 25,
  Down = Up + LaneWords,
  /** For each port, a ticket and the letter that is arriving. */
  Inboxes = Down + LaneWords,
  InboxWords = 1 + 25,
  FixedWords = Inboxes + 1,
}

export enum Mail {
  /** In place of a port: this board. */
  Here = 8,
  HopsMask = 255,
  TickPeriods = 2,
  /** A letter is given up after so many ticks with no reply, or no way to go. */
  MostWaits = 150,
  /** Between one letter and the next, in which turns go first. */
  PauseMs = 5,
  /** How many deliveries the hooks remember. */
  Journal = 12,
}

/** The setting's record, in Storage and in registers. */
export enum SettingAt {
  Version,
  Text,
  Crc = 19,
  Words,
  LastPiece = 3,
  /** The registers hold the board's record, and then one that is arriving. */
  Registers = 2 * Words,
}

export enum Setting {
  MostVersion = 0x7fffffff,
  /** A board asks one neighbour this often. */
  TickPeriods = 5,
  /** The free bytes that a write needs, so that it starts no compaction and leaves room for an update's labels. */
  Room = 512,
  /** Time for the neighbours to copy a record, before the board restarts to make room for it. */
  TicksBeforeTidying = 4,
}
