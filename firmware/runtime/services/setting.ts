/**
 * The setting. A board tells a neighbour its version and checksum, and the number of a piece. If the neighbour's
 * record is better it replies with that piece, and the board asks for the next. See format/mail.ts.
 */
import app from "slopenet:user-app";
import { Frame } from "../../format/frame.ts";
import { Json, MailOperation, Note, Setting, SettingAt } from "../../format/mail.ts";
import { Stored } from "../../format/slots.ts";
import { appWord, attempt, leaveApp } from "../app/calls.ts";
import { crc32, globals, period, ports } from "../board.ts";
import { mailWords, wordsAt } from "../memory.ts";
import { packet } from "../relay/hop.ts";
import { type Handler, operations, request, textOf } from "../relay/mailbox.ts";
import { bytesOf, isFrozen, isLive, jsonOf, sendNote, textAt } from "./notes.ts";

const held = wordsAt(appWord - mailWords - SettingAt.Registers, SettingAt.Words);
const arriving = wordsAt(appWord - mailWords - SettingAt.Words, SettingAt.Words);
const storage = (globals.require as (name: string) => EspruinoStorage)("Storage");

/** The JSON that the app last heard of. */
let told: string | undefined;
/** Any values will do for these: whose turn it is to be asked, for which piece, and the ticks for which a write has lacked room. */
let asked = 0;
let wanted = 0;
let cramped = 0;

function isSound(record: Int32Array): boolean {
  return (
    record[SettingAt.Version] > 0 && crc32(bytesOf(record, 0, SettingAt.Words)) === Frame.Residue
  );
}

/** Whether the board has a record. A damaged one is read again from Storage, or else dropped. */
function recall(): boolean {
  if (isSound(held)) return true;
  bytesOf(held, 0, SettingAt.Words).set(storage.read(Stored.Setting) || "");
  if (!isSound(held)) held.fill(0);
  return held[SettingAt.Version] > 0;
}

function json(): string | undefined {
  return recall() ? textAt(held, SettingAt.Text, Json.Words) : undefined;
}

/** Positive if the board's record wins against this one, and negative if it loses. */
function lead(version: number, crc: number): number {
  return held[SettingAt.Version] - version || held[SettingAt.Crc] - crc;
}

function canStore(): boolean {
  var stats = storage.getStats();
  return storage.getFree() >= Setting.Room || stats.trashBytes >= 2 * Setting.Room;
}

function store(): void {
  var record = textAt(held, 0, SettingAt.Words);
  if (storage.read(Stored.Setting) === record) cramped = 0;
  else if (storage.getFree() >= Setting.Room) storage.write(Stored.Setting, record);
  else if (++cramped > Setting.TicksBeforeTidying && !globals.SN_TRIAL && canStore()) {
    // Compacting moves this very program, so it is done by text in RAM, after which nothing else runs.
    setTimeout(
      `clearInterval();require("Storage").compact();require("Storage").write("${Stored.Setting}",atob("${btoa(record)}"));load()`,
      0,
    );
  }
}

function sendPiece(port: number, piece: number): void {
  var at = (piece & SettingAt.LastPiece) * Note.PieceWords;
  packet.set(held.subarray(at, at + Note.PieceWords), Note.PieceAt);
  sendNote(port, Note.OfSetting | Note.IsReply, piece);
}

function ask(port: number): void {
  packet.set([held[SettingAt.Version], held[SettingAt.Crc]], 1);
  sendNote(port, Note.OfSetting, wanted);
}

/** Tells the neighbours and the app of a record that is new to the app. */
function announce(): void {
  var text = json();
  if (text && text !== told) {
    told = text;
    for (var port = 0; port < ports; port++) sendPiece(port, 0);
    if (app.onSetting) attempt(() => app.onSetting?.(read()), 0, 0);
    leaveApp();
  }
}

function changed(): void {
  store();
  setTimeout(announce, 0);
}

function hear(port: number): void {
  var piece = (packet[0] >> Note.PieceShift) & SettingAt.LastPiece;
  if (!isLive(port)) return;
  recall();
  if (packet[0] & Note.IsReply) {
    // Only the piece that is due draws a request, or duplicates would multiply. A higher version starts afresh.
    if (!piece && packet[Note.PieceAt] > arriving[SettingAt.Version]) wanted = 0;
    if (piece !== wanted || (!piece && packet[Note.PieceAt] < held[SettingAt.Version])) return;
    wanted = (piece + 1) & SettingAt.LastPiece;
    arriving.set(
      packet.subarray(Note.PieceAt, Note.PieceAt + Note.PieceWords),
      piece * Note.PieceWords,
    );
    if (wanted) ask(port);
    else if (isSound(arriving) && lead(arriving[SettingAt.Version], arriving[SettingAt.Crc]) < 0) {
      held.set(arriving);
      changed();
    }
  } else if (lead(packet[1], packet[2]) > 0) sendPiece(port, piece);
}

function read(): unknown {
  var text = json();
  return text && JSON.parse(text);
}

/** @param known the highest version that the writer has seen elsewhere */
function write(text: string, known: number): boolean {
  if (text === json() && held[SettingAt.Version] > known) return true;
  known = Math.max(known, held[SettingAt.Version]);
  if (known === Setting.MostVersion || !canStore()) return false;
  held[SettingAt.Version] = known + 1;
  bytesOf(held, SettingAt.Text, Json.Words).set(text);
  held[SettingAt.Crc] = crc32(bytesOf(held, 0, SettingAt.Crc));
  changed();
  return true;
}

function tick(): void {
  if (isFrozen()) return;
  if (recall()) store();
  // One neighbour at a time, since their pieces would mix.
  for (var left = ports; left-- && !isLive((asked = (asked + 1) % ports)); );
  ask(asked);
  announce();
}

export function startSetting(): void {
  globals.SN_SETTING = { read, write: (value: unknown) => write(jsonOf(value), 0) };
  operations[MailOperation.HearSetting] = hear as Handler;
  operations[MailOperation.ReadSetting] = () =>
    recall() && held[SettingAt.Crc] !== request[1]
      ? bytesOf(held, 0, SettingAt.Words)
      : textOf([held[SettingAt.Version]]);
  operations[MailOperation.WriteSetting] = () =>
    textOf([+write(textAt(request, 2, Json.Words), request[1])]);
  setInterval(tick, Setting.TickPeriods * period);
  setTimeout(announce, 0);
}
