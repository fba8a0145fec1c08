/** What messages and the setting share: packets between neighbours, and JSON of a fixed length. */
import { Json, Note } from "../../format/mail.ts";
import { Mode, Reg } from "../../format/registers.ts";
import { ports, uarts } from "../board.ts";
import { damage, sendDamaged } from "../damage.ts";
import { R } from "../memory.ts";
import { packet, packetBytes, seal } from "../relay/hop.ts";

export function isFrozen(): unknown {
  return HOOKS && R[Reg.Mode] & Mode.Frozen;
}

export function isLive(port: number): unknown {
  return port >>> 0 < ports && (R[Reg.Live] >> port) & 1 && !isFrozen();
}

/** Sends the packet in hand. Unlike the host's packets, it suffers imitated faults. */
export function sendNote(port: number, flags: number, piece: number): void {
  if (isLive(port)) {
    packet[0] = Note.Head | flags | ((piece & Note.PieceMask) << Note.PieceShift);
    seal();
    if (HOOKS && damage[port] | damage[ports + port]) sendDamaged(port, packetBytes);
    else uarts[port].write(packetBytes);
  }
}

export function bytesOf(words: Int32Array, at: number, count: number): EspruinoBytes {
  return new Uint8Array(words.buffer, words.byteOffset + 4 * at, 4 * count) as EspruinoBytes;
}

/** A copy, which `E.toString` alone does not always make. */
export function textAt(words: Int32Array, at: number, count: number): string {
  return atob(btoa(bytesOf(words, at, count)));
}

export function jsonOf(value: unknown): string {
  var text = JSON.stringify(value);
  if (value === undefined || !text || text.length > Json.Bytes)
    throw new Error("a message or setting must be JSON of up to 72 bytes");
  return text + " ".repeat(Json.Bytes - text.length);
}
