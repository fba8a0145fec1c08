/** Moves the first letter of each queue on: up to the parent, down to each child, or to the app. */
import app from "slopenet:user-app";
import { Control } from "../../format/app-control.ts";
import { Root, Word } from "../../format/fields.ts";
import {
  Address,
  Json,
  Lane,
  Letter,
  Mail,
  MailAt,
  Note,
  Receipt,
  ReplyAt,
} from "../../format/mail.ts";
import { Reg } from "../../format/registers.ts";
import { attempt, board, leaveApp, S, viewsAt } from "../app/calls.ts";
import { crc32, now, ports } from "../board.ts";
import { R } from "../memory.ts";
import { packet } from "../relay/hop.ts";
import { admit, close, hasRoom, length, M, open, pop, slot } from "./mail-queues.ts";
import { isFrozen, isLive, sendNote, textAt } from "./notes.ts";

export const id: number = crc32(getSerial()) >>> 1 || 1;

/** Hook, outside the registers: how many of the host's messages the app has had, and the checksums of the latest. */
export const journal: number[] = [0];

let timer: unknown;

export function pumpSoon(): void {
  if (!timer) {
    timer = setTimeout(() => {
      timer = 0;
      pump(0);
    }, Mail.PauseMs);
  }
}

function deliver(text: string, from: number): void {
  if (HOOKS && !from) journal[1 + (journal[0]++ % Mail.Journal)] = crc32(text);
  if (app.onMessage) app.onMessage(JSON.parse(text), from);
}

/** How far a neighbour is above this board. */
function rise(port: number): number {
  return isLive(port) ? (R[Reg.Ports + port] & Word.Height) - (R[Reg.Node] & Word.Height) : 0;
}

function awaitsLetter(port: number): unknown {
  return (
    !((M[MailAt.Down + Lane.Served] >> port) & 1) &&
    S[viewsAt + port * APP.viewWords] & Control.Child &&
    rise(port) > 0
  );
}

/** The first letter is done with its port, whether or not it arrived. */
function finish(lane: number): void {
  if (lane === MailAt.Up) pop(lane);
  else M.set([M[lane + Lane.Served] | (1 << M[lane + Lane.Port]), 0, 0], lane + Lane.Served);
  pumpSoon();
}

/** Takes the reply in hand. */
export function hearReply(lane: number, port: number, piece: number): void {
  var at = slot(lane, 0);
  const isAwaited =
    length(lane) &&
    port === M[lane + Lane.Port] &&
    piece === M[lane + Lane.Piece] &&
    packet[1] === M[piece ? lane + Lane.Ticket : at + Letter.Key];
  if (!isAwaited) return;
  if (packet[ReplyAt.Receipt] === Receipt.Full) M[lane + Lane.Waits] = 1;
  else if (packet[ReplyAt.Receipt] === Receipt.Spent) finish(lane);
  else {
    // The receiver read its clock before now, so this is never later than the true birth.
    const born = M[at + Letter.Born] + packet[ReplyAt.Clock] - now();
    M.set([piece + 1, 0, port, packet[ReplyAt.Ticket], born], lane + Lane.Piece);
    advance(lane, at, 0);
  }
}

/** Sends the piece that is due, if any. Gives whether the first letter is now to be delivered here. */
function advance(lane: number, at: number, ticks: number): unknown {
  var piece = M[lane + Lane.Piece] & Note.PieceMask;
  var port = M[lane + Lane.Port];
  var to = M[at + Letter.To];
  var isMine: unknown;
  // The first tick may come just after the piece went, so the second repeats it. After that only
  // every fourth does, since the neighbour may just be busy.
  if (M[lane + Lane.Waits] && !(ticks && (++M[lane + Lane.Waits] & 3) === 3)) return;
  if (M[lane + Lane.Waits] >>> 0 > Mail.MostWaits || (piece && !isLive(port))) return finish(lane);
  if (!piece) {
    if (lane === MailAt.Down) {
      isMine = !M[lane + Lane.Served] && (to === Address.All || to === id);
      M[lane + Lane.Served] |= 1 << Mail.Here;
      for (port = 0; port < ports && !awaitsLetter(port); ) port++;
      if (port === ports) {
        pop(lane);
        pumpSoon();
        return isMine;
      }
    } else if (R[Reg.Node] & Root.OpenMask) {
      port = rise(board.parentPort) < 0 ? board.parentPort : ports;
    } else {
      if (to !== Address.Leader) {
        if (!hasRoom(MailAt.Down)) return;
        M.set([0, now()], at + Letter.HopsLeft);
        admit(MailAt.Down, at, Mail.Here);
      }
      finish(lane);
      return to === Address.Leader;
    }
  }
  M.set([piece, M[lane + Lane.Waits] || 1, port], lane + Lane.Piece);
  packet[1] = M[piece ? lane + Lane.Ticket : at + Letter.Key];
  at += piece * Note.PieceWords;
  packet.set(M.subarray(at, at + Note.PieceWords), Note.PieceAt);
  if (piece === 1) packet[Note.PieceAt] = M[lane + Lane.Born];
  sendNote(port, lane === MailAt.Up ? 0 : Note.IsDown, piece);
  return isMine;
}

function pumpLane(lane: number, ticks: number): void {
  if (!M[lane + Lane.Count]) return;
  open();
  var at = slot(lane, 0);
  var isMine = length(lane) && advance(lane, at, ticks);
  // The app may send in its turn, so the registers are closed first.
  close();
  if (isMine) {
    attempt(deliver, textAt(M, at + Letter.Text, Json.Words), M[at + Letter.From]);
    leaveApp();
  }
}

/** @param ticks 1 from the interval, which also repeats what has had no reply */
export function pump(ticks: number): void {
  if (isFrozen()) return;
  // A fault that only the next letter brought to light would cost that letter.
  if (ticks) open();
  pumpLane(MailAt.Down, ticks);
  pumpLane(MailAt.Up, ticks);
}
