/** Finds frames in a port's bytes, however they are cut and whatever came before them. */
import { Frame } from "../format/frame.ts";
import { Packet } from "../format/packets.ts";
import { Reg, Row, Size } from "../format/registers.ts";
import { Relay } from "../format/relay.ts";
import { isPacket, takePacket } from "./app/assembly.ts";
import { crc32, ports } from "./board.ts";
import { R, wordsAt } from "./memory.ts";
import { hop, packetBytes } from "./relay/hop.ts";
import { post } from "./relay/post.ts";
import { frameWord } from "./rows.ts";
import { accept, ready } from "./turns.ts";

export const fills = wordsAt(Reg.Ports + Row.Fill * ports, ports);

/** The first frame's worth of each port's buffer. */
export const frames: Uint8Array[] = [];

/** Takes the relay's packet at the front of a buffer, if its CRC is right. */
function relayed(port: number, buffer: EspruinoBytes): boolean {
  if (crc32(buffer.subarray(0, Relay.Bytes)) !== Frame.Residue) return false;
  packetBytes.set(buffer.subarray(0, Relay.Bytes));
  if (NATIVE) leavePacket(port, hop(port));
  else post(port, hop(port));
  return true;
}

/**
 * Takes whole frames, or the packets of wide ones, off the front of a buffer to which `chunk` was just added.
 *
 * @returns whether one of them brought the last turn that the node was waiting for
 */
function parse(port: number, buffer: EspruinoBytes, chunk: string): unknown {
  // This counts the end of a long chunk too, which did not fit.
  var fill = fills[port];
  var used: number;
  var due: unknown;
  for (; fill >= APP.leastBytes; fill -= used) {
    used = APP.leastBytes;
    if (APP.pieces && R[buffer.byteOffset >> 2] === Packet.Piece) {
      used = 4 * (Packet.WrapperWords + APP.pieceWords);
      if (fill < used) break;
    }
    if (APP.pieces && isPacket(buffer, used)) due = takePacket(port, buffer.byteOffset >> 2) || due;
    else if (
      !APP.pieces &&
      crc32(NATIVE ? buffer.subarray(0, APP.leastBytes) : frames[port]) === Frame.Residue
    )
      due =
        accept(port, frameWord + (Size.FrameWords + APP.viewWords) + port * APP.bufferWords) || due;
    else if (RELAY && buffer[0] === Relay.Sync && (fill < Relay.Bytes || relayed(port, buffer))) {
      used = Relay.Bytes;
      if (fill < used) break;
    } else {
      // Skip to the next byte that could begin a frame or a packet.
      used = Math.min(buffer.indexOf(Frame.Sync, 1) >>> 0, fill, 4 * APP.bufferWords);
      if (RELAY) used = Math.min(buffer.indexOf(Relay.Sync, 1) >>> 0, used);
      R[Reg.Ports + Row.Rejected * ports + port]++;
    }
    if (fill > used) {
      buffer.set(buffer.subarray(used));
      if (fill > 4 * APP.bufferWords)
        buffer.set(chunk.slice(4 * APP.bufferWords - fill), 4 * APP.bufferWords - used);
    }
  }
  fills[port] = fill;
  return due;
}

/**
 * An idle board gets a frame in several chunks, even byte by byte, so this much is kept short. The node
 * acts from here, and not from within `parse`, because each open call takes most of a kilobyte of stack.
 */
export function receive(port: number, buffer: EspruinoBytes, chunk: string): void {
  buffer.set(chunk, (fills[port] &= RELAY ? Relay.Bytes - 1 : APP.fillMask));
  const fill = (fills[port] += chunk.length);
  if (fill >= APP.leastBytes && parse(port, buffer, chunk)) ready();
}
