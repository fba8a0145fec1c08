/** One hop of a packet. A relay remembers nothing, and each hop moves along the route, so garbage dies out. */
import { Exchange } from "../../format/exchange.ts";
import { Relay, Route } from "../../format/relay.ts";
import { crc32 } from "../board.ts";
import { bytesAt, exchangeWord, wordsAt } from "../memory.ts";

/** The packet in hand. It is written whole before each use. */
export const packet = (RELAY &&
  (NATIVE
    ? wordsAt(exchangeWord + Exchange.Packet, Relay.Words)
    : new Int32Array(Relay.Words))) as Int32Array;
export const packetBytes = (RELAY &&
  (NATIVE
    ? bytesAt(exchangeWord + Exchange.Packet, Relay.Bytes)
    : new Uint8Array(packet.buffer))) as EspruinoBytes;

export function seal(): void {
  packet[Relay.CrcAt] = crc32(packetBytes.subarray(0, 4 * Relay.CrcAt));
}

/** Readies the packet that came by `port` for its next wire, and gives that port, or else Route.End. */
export function hop(port: number): number {
  var head = packet[0];
  var isBack = head & Relay.Back;
  var index = ((head >> Relay.PassedShift) & Relay.PassedMask) - (isBack ? 1 : 0);
  var word = 1 + ((index / Route.PortsAWord) | 0);
  if (index < 0 || word > ((head >> Relay.RouteWordsShift) & Relay.RouteWordsMask))
    return Route.End;
  var shift = Route.PortBits * (index % Route.PortsAWord);
  var next = (packet[word] >> shift) & Route.End;
  if (next !== Route.End) {
    packet[word] ^= (next ^ port) << shift;
    packet[0] = isBack ? head - Relay.OneRelay : head + Relay.OneRelay;
    seal();
  }
  return next;
}
