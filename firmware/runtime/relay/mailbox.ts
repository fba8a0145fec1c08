/** Puts the host's requests together from packets, carries each out once, and hands its answer out in parts. */
import { Frame } from "../../format/frame.ts";
import { Kind, Relay, Request } from "../../format/relay.ts";
import { crc32 } from "../board.ts";
import { packet, packetBytes } from "./hop.ts";

/** Its arguments are in `request`, from word 1 on. It answers with at least one byte, and at most 1,020. */
export type Handler = (port: number) => string | Uint8Array;

/** By their numbers. The modules that have operations add them. */
export const operations: Record<number, Handler | undefined> = {};
export const request = (RELAY || APP.serves ? new Int32Array(Request.MostWords) : 0) as Int32Array;

/** Words as an answer. */
export function textOf(words: number[]): string {
  return E.toString(new Uint8Array(new Int32Array(words).buffer));
}

// A request with a new tag sets all of these afresh, whatever they held.
let tag: number | undefined;
let received: number;
let answer: string;

/** Gives the answer, or nothing for a request that is damaged or unknown. */
function carryOut(words: number, port: number): string {
  var handler = operations[request[0] & Request.OperationMask];
  var isSound = crc32(new Uint8Array(request.buffer, 0, 4 * words)) === Frame.Residue;
  return handler && isSound ? E.toString(handler(port)) : "";
}

/** Turns the Send or Fetch packet in hand into its reply. */
export function answerPacket(port: number, dataAt: number): void {
  var head = packet[0];
  var offset = (head >> Relay.OffsetShift) & Relay.OffsetMask;
  var isSend = !((head >> Relay.KindShift) & Relay.KindMask);
  var words: number;
  if (isSend && !offset && head >>> Relay.TagShift !== tag) {
    tag = head >>> Relay.TagShift;
    received = 0;
    answer = "";
  }
  var isKnown = head >>> Relay.TagShift === tag && (!isSend || offset <= received);
  if (isSend && isKnown) {
    // A part that comes again changes nothing, and neither does any that follows the last.
    if (received < Request.MostWords && offset + Relay.CrcAt - dataAt > received) {
      for (words = dataAt, received = offset; words < Relay.CrcAt && received < Request.MostWords; )
        request[received++] = packet[words++];
      words = request[0] >>> Request.LengthShift;
      if (words <= received) {
        received = Request.MostWords;
        answer = carryOut(words || 1, port);
      }
    }
    if (received < Request.MostWords) return;
    offset = 0;
  }
  if (isSend || !isKnown) {
    words = isKnown ? (answer.length + 3) >> 2 : 0;
    packet[0] =
      (head & Relay.RouteAndTag) | (Kind.Answer << Relay.KindShift) | (words << Relay.OffsetShift);
  }
  packet.fill(0, dataAt);
  if (isKnown) packetBytes.set(answer.substr(4 * offset, 4 * (Relay.CrcAt - dataAt)), 4 * dataAt);
}
