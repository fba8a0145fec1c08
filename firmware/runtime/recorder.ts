/** Hook: a ring of trace records that the host drains. The firmware never reads them back. */
import { Info, Mode, Reg, Size } from "../format/registers.ts";
import { S } from "./app/calls.ts";
import { now } from "./board.ts";
import { R, recordWords, wordsAt } from "./memory.ts";
import { reply } from "./reply.ts";

const latest = (
  HOOKS ? wordsAt(Reg.Now, APP.on ? recordWords - S.length : recordWords) : 0
) as Int32Array;
const records = (
  HOOKS
    ? NATIVE
      ? wordsAt(R.length, Size.Records * recordWords)
      : new Int32Array(Size.Records * recordWords)
    : 0
) as Int32Array;

export function record(cause: number, before: number): void {
  R[Reg.Now] = now();
  R[Reg.Info] = (R[Reg.Info] & ~Info.CauseMask) | cause;
  R[Reg.Before] = before;
  records.set(latest, (R[Reg.Head] & (Size.Records - 1)) * recordWords);
  if (APP.on) records.set(S, (R[Reg.Head] & (Size.Records - 1)) * recordWords + latest.length);
  R[Reg.Head]++;
  R[Reg.Info] = 0;
}

/** Whether an activation now would crowd out a record that the host has not taken. */
export function backlogged(): boolean | number {
  return (
    R[Reg.Mode] & Mode.Lossless &&
    (R[Reg.Head] - R[Reg.Tail]) >>> 0 >= Size.Records - Size.SpareRecords
  );
}

/** Up to `most` records from number `tail` on. Asking for them acknowledges all earlier ones. */
export function recordsFrom(tail: number, most: number): Uint8Array | string {
  const slot = (R[Reg.Tail] = tail) & (Size.Records - 1);
  const count = Math.min((R[Reg.Head] - tail) >>> 0, most, Size.Records - slot);
  // Espruino takes a length of 0 to mean the rest of the buffer.
  return count > 0
    ? new Uint8Array(
        records.buffer,
        (NATIVE ? R.length + slot * recordWords : slot * recordWords) * 4,
        count * recordWords * 4,
      )
    : "";
}

export function drain(tag: string, tail: number, most: number): void {
  reply(tag, [R[Reg.Head], now(), btoa(recordsFrom(tail, most))].join(" "));
}
