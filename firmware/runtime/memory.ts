/** The register file. See format/registers.ts. */
import { AppAt } from "../format/app-control.ts";
import { Exchange } from "../format/exchange.ts";
import { MailAt, SettingAt } from "../format/mail.ts";
import { Reg, Row, Size } from "../format/registers.ts";
import { crc32, now, ports } from "./board.ts";

/** Messages' registers lie just before the app's, and the setting's before those. */
export const mailWords: number = APP.messages ? MailAt.FixedWords + ports * MailAt.InboxWords : 0;

const registers = APP.on
  ? (APP.setting ? SettingAt.Registers : 0) +
    Reg.Ports +
    Size.FrameWords +
    APP.viewWords +
    AppAt.State +
    APP.handedAt +
    ports * (Row.Count + APP.bufferWords + APP.assemblyWords + APP.handedWords + APP.viewWords) +
    (APP.messages ? mailWords : 0)
  : Reg.Ports + Size.FrameWords + ports * (Row.Count + Size.BufferWords);

export const recordWords: number = HOOKS
  ? APP.on
    ? Reg.Ports - Reg.Now + APP.handedAt + ports * (1 + APP.handedWords + APP.viewWords)
    : Reg.Ports - Reg.Now + ports
  : 0;

/** Machine code shares one buffer with the registers, the records and the exchange, in that order. */
export const exchangeWord: number = NATIVE
  ? HOOKS
    ? registers + Size.Records * recordWords
    : registers
  : 0;

export const R: Int32Array = NATIVE
  ? new Int32Array(new ArrayBuffer(4 * (exchangeWord + Exchange.Words) + IMAGE.bytes), 0, registers)
  : new Int32Array(registers);

export function wordsAt(word: number, count: number): Int32Array {
  return new Int32Array(R.buffer, word * 4, count);
}

export function bytesAt(word: number, count: number): EspruinoBytes {
  return new Uint8Array(R.buffer, word * 4, count) as EspruinoBytes;
}

/**
 * Differs between boards and between boots, so generators that were overwritten with one value part
 * at once. It is odd, which gives the generator its full period.
 */
export const salt: number = crc32(getSerial() + [E.hwRand(), now(), getTime() % 1]) | 1;

enum Generator {
  Multiplier = 69069,
}

/** 16 random bits: the top half of a linear congruential generator, for which 0 is a state like any other. */
export function random(): number {
  R[Reg.Random] = R[Reg.Random] * Generator.Multiplier + salt;
  return R[Reg.Random] >>> 16;
}
