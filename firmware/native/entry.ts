/** The way into the machine code. This file and all that it reaches are translated to C++. */
import { absorb } from "../format/chaskey.ts";
import { Box, Entry } from "../format/exchange.ts";
import { Packet } from "../format/packets.ts";
import { Size } from "../format/registers.ts";
import { Relay } from "../format/relay.ts";
import { activate } from "../runtime/kernel.ts";
import { bytesAt, R } from "../runtime/memory.ts";
import { commit, noteFault } from "../runtime/node.ts";
import { fills, receive } from "../runtime/receiver.ts";
import { frameWord } from "../runtime/rows.ts";
import { tick } from "../runtime/tick.ts";
import { endWait, pass } from "../runtime/turns.ts";

// These are in board.hpp.
declare function inboxText(count: number): string;
declare function inboxWords(): Int32Array;
declare function wantBytes(count: number): void;
declare function nodeLeft(): number;
declare function coinLeft(): number;
declare function listActions(): number;

enum Kernel {
  LiveMask = 0x7fff,
}

function takeBytes(port: number, count: number): void {
  var word = frameWord + (Size.FrameWords + APP.viewWords) + port * APP.bufferWords;
  receive(port, bytesAt(word, 4 * APP.bufferWords), inboxText(Math.min(count, Box.InBytes)));
  // The receiver stops with this much in hand only for something longer.
  const isPartWay = (RELAY || APP.pieces) && fills[port] >= APP.leastBytes;
  const longer =
    APP.pieces && R[word] === Packet.Piece
      ? 4 * (Packet.WrapperWords + APP.pieceWords)
      : Relay.Bytes;
  wantBytes((isPartWay ? longer : APP.leastBytes) - fills[port]);
}

/** Gives the kernel's result, or else the number of actions that are due. */
export function enter(entry: number, value: number, live: number): number {
  if (entry >= Entry.Kernel)
    return activate(value, inboxWords(), live & Kernel.LiveMask, entry - Entry.Kernel);
  if (entry < Entry.Tick) takeBytes(entry, value);
  else if (entry === Entry.Tick) tick();
  else if (entry === Entry.Timer) endWait();
  else if (HOOKS && entry === Entry.Fault) noteFault();
  else if (RELAY && entry === Entry.Absorb) absorb(inboxWords());
  else if (APP.on) {
    commit(nodeLeft(), coinLeft());
    pass();
  }
  return listActions();
}
