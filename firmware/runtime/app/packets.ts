/** Sends the packets that stand for a wide frame. Each is made in place, in the frame being sent. */
import { FrameAt, Packet } from "../../format/packets.ts";
import { crc32, ports, uarts } from "../board.ts";
import { damage, sendDamaged } from "../damage.ts";
import { bytesAt, R, wordsAt } from "../memory.ts";
import { frameWord } from "../rows.ts";
import { writeAppView } from "./waves.ts";

/** Adds the check to the packet at register `word`, and sends it. */
function sendPacket(port: number, word: number, words: number, carried: number): void {
  var packet = bytesAt(word, 4 * words);
  R[word + words - 1] = crc32(packet.subarray(0, 4 * words - 4)) ^ carried;
  if (HOOKS && damage[port] | damage[ports + port]) sendDamaged(port, packet);
  else uarts[port].write(packet);
}

/** Sends the summary of the frame that has just been made. */
export function sendSummary(port: number): void {
  var control = R[frameWord + FrameAt.Control];
  R[frameWord + FrameAt.Control] = R[frameWord + (FrameAt.Control + APP.viewWords)];
  sendPacket(port, frameWord, Packet.ShortWords, control);
}

export function sendRequest(port: number, piece: number): void {
  R[frameWord] = Packet.Request;
  sendPacket(port, frameWord, Packet.ShortWords, piece);
}

/** The word of a frame at which a piece begins. The last piece overlaps the one before it. */
export function pieceAt(piece: number): number {
  return Math.min(
    FrameAt.Payloads + piece * APP.pieceWords,
    FrameAt.Control + APP.viewWords - APP.pieceWords,
  );
}

export function sendPiece(port: number, piece: number): void {
  var word = frameWord + pieceAt(piece) - 1;
  writeAppView(wordsAt(frameWord, FrameAt.Control + APP.viewWords), port);
  R[word] = Packet.Piece;
  sendPacket(port, word, Packet.WrapperWords + APP.pieceWords, piece);
}
