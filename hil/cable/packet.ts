/** The relay's packets, as firmware/format/relay.ts lays them out. */
import { crc32 } from "node:zlib";
import { Frame } from "../../firmware/format/frame.ts";
import { Kind, Relay, Route } from "../../firmware/format/relay.ts";

export const MOST_WIRES: number = Route.MostWires;

/** The port to leave by at each board, from the one with the cable on. That board itself has the empty route. */
export type Ports = readonly number[];

export interface Packet {
  readonly route: Ports;
  readonly kind: Kind;
  /** In words. */
  readonly offset: number;
  /** 0 in a piece. */
  readonly tag: number;
  readonly data: Buffer;
}

const routeWords = (route: Ports): number => Math.ceil(route.slice(1).length / Route.PortsAWord);

/** How much data a packet on this route holds: from 24 bytes down to 12. */
export function dataBytes(route: Ports): number {
  return 4 * (Relay.CrcAt - 1 - routeWords(route));
}

/** Gives the port that the first board is to send it by, and the packet in base64. */
export function encodePacket({ route, kind, offset, tag, data }: Packet): [number, string] {
  const [first = Route.End, ...relays] = route;
  const words = new Int32Array(Relay.Words).fill(-1, 1, 1 + routeWords(route));
  words[0] =
    Relay.Sync |
    (routeWords(route) << Relay.RouteWordsShift) |
    (kind << Relay.KindShift) |
    (offset << Relay.OffsetShift) |
    (tag << Relay.TagShift);
  for (const [index, port] of relays.entries()) {
    const shift = Route.PortBits * (index % Route.PortsAWord);
    words[1 + Math.floor(index / Route.PortsAWord)] ^= (Route.End ^ port) << shift;
  }
  const bytes = Buffer.from(words.buffer);
  data.copy(bytes, 4 * (1 + routeWords(route)), 0, dataBytes(route));
  words[Relay.CrcAt] = crc32(bytes.subarray(0, 4 * Relay.CrcAt));
  return [first, bytes.toString("base64")];
}

/** Reads a reply as the first board prints it: the port's digit, and base64. On its way back it has regained its route. */
export function decodeReply(text: string): Packet | undefined {
  const bytes = Buffer.from(text.slice(1), "base64");
  if (bytes.length !== Relay.Bytes || crc32(bytes) !== Frame.Residue) return undefined;
  const word = (at: number): number => bytes.readInt32LE(4 * at);
  const head = word(0);
  const words = (head >> Relay.RouteWordsShift) & Relay.RouteWordsMask;
  const relays = Array.from({ length: words * Route.PortsAWord }, (_, index) => {
    const shift = Route.PortBits * (index % Route.PortsAWord);
    return (word(1 + Math.floor(index / Route.PortsAWord)) >> shift) & Route.End;
  });
  const kind = (head >> Relay.KindShift) & Relay.KindMask;
  const isPiece = kind === Kind.Piece;
  return {
    route: [Number(text[0]), ...relays].filter((port) => port !== Route.End),
    kind,
    offset: (head >>> Relay.OffsetShift) & (isPiece ? -1 : Relay.OffsetMask),
    tag: isPiece ? 0 : head >>> Relay.TagShift,
    data: bytes.subarray(4 * (1 + words), 4 * Relay.CrcAt),
  };
}
