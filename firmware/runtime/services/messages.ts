/** Takes letters from the app, the host and the neighbours. See format/mail.ts. */
import {
  Json,
  Lane,
  Letter,
  Mail,
  MailAt,
  MailOperation,
  Note,
  Queue,
  Receipt,
  ReplyAt,
} from "../../format/mail.ts";
import { globals, now, period } from "../board.ts";
import { packet } from "../relay/hop.ts";
import { type Handler, operations, request, textOf } from "../relay/mailbox.ts";
import { hearReply, id, journal, pump, pumpSoon } from "./mail-out.ts";
import { admit, close, draw, hasRoom, length, M, open, push } from "./mail-queues.ts";
import { bytesOf, isLive, jsonOf, sendNote, textAt } from "./notes.ts";

function post(from: number, to: number, text: string): boolean {
  open();
  if (length(MailAt.Up) >= Queue.OwnSlots) return false;
  var at = push(MailAt.Up);
  const lastPiece = (4 * Letter.Text - 1 + text.trim().length) / (4 * Note.PieceWords);
  M.set([from, to, lastPiece, 0], at + Letter.From);
  bytesOf(M, at + Letter.Text, Json.Words).set(text);
  close();
  pumpSoon();
  return true;
}

/** Takes the piece in hand into the inbox whose ticket is at `box`. The last piece uses the ticket up. */
function takePiece(lane: number, port: number, piece: number, box: number): Receipt {
  if (piece && packet[1] !== M[box]) return Receipt.Spent;
  if (!hasRoom(lane)) return Receipt.Full;
  if (!piece && packet[1] !== M[box + 1 + Letter.Key]) {
    M[box] = draw();
    bytesOf(M, box + 1, Letter.Words).fill(32);
  }
  piece %= Letter.Words / Note.PieceWords;
  M.set(
    packet.subarray(Note.PieceAt, Note.PieceAt + Note.PieceWords),
    box + 1 + piece * Note.PieceWords,
  );
  if (!piece || piece < M[box + 1 + Letter.LastPiece]) return Receipt.Taken;
  M[box] = draw();
  admit(lane, box + 1, port);
  pumpSoon();
  return Receipt.Spent;
}

function hear(port: number): void {
  var head = packet[0];
  var piece = (head >> Note.PieceShift) & Note.PieceMask;
  var lane = head & Note.IsDown ? MailAt.Down : MailAt.Up;
  var box = MailAt.Inboxes + port * MailAt.InboxWords;
  if (!isLive(port)) return;
  open();
  if (head & Note.IsReply) hearReply(lane, port, piece);
  else {
    packet[ReplyAt.Receipt] = takePiece(lane, port, piece, box);
    packet.set([M[box], now()], ReplyAt.Ticket);
    sendNote(port, (head & Note.IsDown) | Note.IsReply, piece);
  }
  close();
}

export function startMessages(): void {
  open();
  globals.SN_MAIL = { id, post: (to: number, message: unknown) => post(id, to, jsonOf(message)) };
  operations[MailOperation.HearMail] = hear as Handler;
  operations[MailOperation.Status] = () => {
    open();
    var words = [id, M[MailAt.HostTicket], M[MailAt.Up + Lane.Count], M[MailAt.Down + Lane.Count]];
    return textOf(HOOKS ? words.concat(journal) : words);
  };
  operations[MailOperation.Post] = () => {
    open();
    if (request[1] !== M[MailAt.HostTicket]) return textOf([Receipt.Spent]);
    M[MailAt.HostTicket] = draw();
    close();
    return textOf([+post(0, request[2], textAt(request, 3, Json.Words))]);
  };
  setInterval(pump, Mail.TickPeriods * period, 1);
}
