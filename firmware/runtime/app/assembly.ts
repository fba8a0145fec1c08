/**
 * Puts wide frames together from their packets. A port keeps the payloads of the last frame, and asks
 * for pieces, one at a time, only until a summary's CRC fits. To the turns, the frame then just came late.
 */
import { Frame } from "../../format/frame.ts";
import { Assembly, Fetch, FrameAt, Packet } from "../../format/packets.ts";
import { Mode, Reg, Size } from "../../format/registers.ts";
import { crc32, period, ports } from "../board.ts";
import { bytesAt, R } from "../memory.ts";
import { frameWord, heard } from "../rows.ts";
import { accept, timer } from "../turns.ts";
import { pieceAt, sendPiece, sendRequest } from "./packets.ts";

/** The assemblies follow the receive buffers. */
const firstWord = frameWord + (Size.FrameWords + APP.viewWords) + ports * APP.bufferWords;

/** Scratch: the number that the latest packet carried. */
let carried: number;

/** Whether the check is right in the packet at the front of a buffer. */
export function isPacket(buffer: Uint8Array, bytes: number): boolean {
  carried = crc32(buffer.subarray(0, bytes - 4)) ^ R[((buffer.byteOffset + bytes) >> 2) - 1];
  return !(carried >>> Packet.NumberBits);
}

function answer(port: number): void {
  sendPiece(port, carried);
  // A summary sent again now would overrun the FIFO behind the piece. A live port asks only in reply
  // to the timer's own summaries, so it cannot put the timer off for ever.
  if (((R[Reg.Waiting] & R[Reg.Live]) >> port) & 1)
    changeInterval(timer, period * Fetch.QuietTicks);
}

function takeSummary(port: number, word: number, at: number): void {
  // Wrong payloads could have the right CRC, and would otherwise stay until the neighbour's changed.
  if (!(R[Reg.Tag] & Fetch.AfreshMask))
    R.fill(R[Reg.Random], at + Assembly.Frame, at + APP.assemblyWords);
  R.set([APP.pieces, R[word], R[word + 1], carried], at + Assembly.Left);
  R[at + (APP.assemblyWords - 1)] = R[word + FrameAt.Control];
  // While the wire works both ways the pieces will come, although under loss that may take long.
  if (R[word] & Frame.HearsYou && heard[port]) heard[port] = Frame.DeadTicks + 1;
}

function takePiece(word: number, at: number): void {
  R.set(R.subarray(word + 1, word + (1 + APP.pieceWords)), at + Assembly.Frame + pieceAt(carried));
  R[at + Assembly.Next]++;
  R[at + Assembly.Left] = (R[at + Assembly.Left] - 1) & Fetch.LeftMask;
}

/** Takes the packet that `isPacket` has just passed. Returns what `accept` does, if it completes a frame. */
export function takePacket(port: number, word: number): unknown {
  var head = R[word];
  var at = firstWord + port * APP.assemblyWords;
  if (HOOKS && R[Reg.Mode] & Mode.Frozen) return;
  if (head === Packet.Request) return answer(port);
  if (head === Packet.Piece) {
    const askedFor = R[at + Assembly.Left] && carried === R[at + Assembly.Next];
    if (!askedFor) return;
    takePiece(word, at);
  } else {
    // An echo is counted at once, since its tag would be out of date by the last piece.
    const tag = head >>> Frame.TagShift;
    if (tag === R[Reg.Tag] || tag === R[Reg.OldTag]) return accept(port, word);
    takeSummary(port, word, at);
  }
  if (crc32(bytesAt(at + Assembly.Frame, Frame.Bytes + 4 * APP.viewWords)) === Frame.Residue) {
    R[at + Assembly.Next] = R[at + Assembly.Left] = 0;
    return accept(port, at + Assembly.Frame);
  }
  // After a lost packet, the next summary carries on from the piece that is still missing.
  const next = (R[at + Assembly.Next] = (R[at + Assembly.Next] >>> 0) % APP.pieces);
  return R[at + Assembly.Left] && sendRequest(port, next);
}
