/** The registers of messages. One checksum covers them all, so every change lies between `open` and `close`. */
import { Frame } from "../../format/frame.ts";
import { Lane, Letter, Mail, MailAt, Queue } from "../../format/mail.ts";
import { appWord } from "../app/calls.ts";
import { crc32, now, ports } from "../board.ts";
import { mailWords, salt, wordsAt } from "../memory.ts";
import { bytesOf } from "./notes.ts";

export const M: Int32Array = wordsAt(appWord - mailWords, mailWords);
const whole = bytesOf(M, 0, mailWords);
const body = bytesOf(M, 0, mailWords - 1);

/** A word that no earlier boot or scramble is likely to have drawn. */
export function draw(): number {
  return E.hwRand() ^ salt ^ now();
}

export function close(): void {
  M[mailWords - 1] = crc32(body);
}

/** After a boot or a fault, forgets every letter and ticket, and takes any letter under way to have been here. */
export function open(): void {
  if (crc32(whole) !== Frame.Residue) {
    M.fill(0);
    M.set([Mail.Here, now(), now(), draw()]);
    for (var port = 0; port < ports; port++) M[MailAt.Inboxes + port * MailAt.InboxWords] = draw();
    close();
  }
}

/** Where the letter lies that has `before` others ahead of it. */
export function slot(lane: number, before: number): number {
  return (
    lane + Lane.Letters + (((M[lane + Lane.First] + before) >>> 0) % Queue.Slots) * Letter.Words
  );
}

export function length(lane: number): number {
  return (M[lane + Lane.Count] >>> 0) % (Queue.Slots + 1);
}

export function hasRoom(lane: number): boolean {
  return length(lane) < Queue.Slots;
}

/** Adds a letter to a queue, and gives its place for the caller to fill. */
export function push(lane: number): number {
  var at = slot(lane, length(lane));
  M[lane + Lane.Count] = length(lane) + 1;
  M[at + Letter.Key] = draw();
  return at;
}

export function pop(lane: number): void {
  M.set([M[lane + Lane.First] + 1, length(lane) - 1, 0, 0, 0], lane);
}

/**
 * Whether a letter that comes down by `source` is surely new here. Each source offers a letter once, so
 * it is new if it was born after the last one that came by any other.
 */
function isNew(source: number, born: number): boolean {
  var time = now();
  if (source !== M[MailAt.Source]) M.set([source, M[MailAt.LastAt], M[MailAt.LastAt]]);
  M[MailAt.LastAt] = time;
  return source === Mail.Here || (time - born) >>> 0 < (time - M[MailAt.OtherAt]) >>> 0;
}

/** Queues a copy of the letter at `at`, unless it has gone too far or may have been here. */
export function admit(lane: number, at: number, source: number): void {
  const goesOn =
    --M[at + Letter.HopsLeft] & Mail.HopsMask &&
    (lane === MailAt.Up || isNew(source, M[at + Letter.Born]));
  if (goesOn) M.set(M.subarray(at + Letter.From, at + Letter.Words), push(lane) + Letter.From);
}
