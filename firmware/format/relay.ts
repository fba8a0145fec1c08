/**
 * The packets by which the host reaches boards over the links. THIS FORMAT IS FROZEN, so that boards of
 * different releases relay for each other. A packet is eight little-endian words:
 *
 *     sync (8 bits) | relays passed (5) | words of route (2) | back (1) | kind (2) | offset (8) | tag (6)
 *     the route, in up to three words
 *     data, in the words that are left
 *     CRC-32 of the first seven
 *
 * The route has the port by which each relay is to pass the packet on, ten to a word from the lowest bits.
 * A relay puts in its place the port by which the packet came, so the reply finds its way back.
 */
export enum Relay {
  Sync = 0x5a,
  /** An RP2040's FIFO holds no more. */
  Bytes = 32,
  Words = Bytes / 4,
  CrcAt = Words - 1,
  PassedShift = 8,
  PassedMask = 31,
  OneRelay = 1 << PassedShift,
  RouteWordsShift = 13,
  RouteWordsMask = 3,
  Back = 1 << 15,
  KindShift = 16,
  KindMask = RouteWordsMask,
  /** In words. A piece's offset takes up the tag's bits too. */
  OffsetShift = 18,
  OffsetMask = 255,
  TagShift = 26,
  /** What a reply keeps of a head whose kind and offset change. */
  RouteAndTag = ~((1 << TagShift) - (1 << KindShift)),
}

export enum Route {
  PortsAWord = 10,
  PortBits = 3,
  /** In place of a port: the route ends here. For the board with the cable, the way to the host. */
  End = 7,
  /** The host names the first port itself, and a full route has one for each of 30 relays. */
  MostWires = 31,
}

export enum Kind {
  /** Part of a request, which the board carries out once it is whole. */
  Send,
  /** Asks for a later part of the answer. */
  Fetch,
  /** Part of an update, which every board on the route may keep. */
  Piece,
  /** Only in replies: the start of the answer, with its length as the offset. Without one, the request is lost. */
  Answer,
}

/** A request's first word is its operation and its length in words. Its last is the CRC-32 of the others. */
export enum Request {
  OperationMask = 255,
  LengthShift = 8,
  MostWords = 64,
}

/** 1 to 15 watch and test the election, 16 to 31 update a board, and 32 on serve its app. None evaluates code, or ever changes its meaning. */
export enum Operation {
  Describe = 0,
}
