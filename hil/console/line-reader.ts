import { ReadlineParser } from "@serialport/parser-readline";

const XON = 0x11;
const XOFF = 0x13;
const NEWLINE = 0x0a;

/** Longer lines are split, so that a babbling port cannot fill the host's memory. */
export const MAX_LINE = 4096;

export interface LineListener {
  line(text: string): void;
  /** The board asks the host to stop sending, or to go on. */
  flow(stopped: boolean): void;
}

/** Returns a function that takes a console's bytes, cut anywhere. A byte is a character. */
export function lineReader(listener: LineListener): (chunk: Buffer) => void {
  const parser = new ReadlineParser({ delimiter: "\n", encoding: "latin1" });
  parser.on("data", listener.line);
  let column = 0;
  return (chunk) => {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === XON || byte === XOFF) {
        parser.write(chunk.subarray(start, at));
        start = at + 1;
        listener.flow(byte === XOFF);
      } else if (byte === NEWLINE) column = 0;
      else if (++column > MAX_LINE) {
        parser.write(Buffer.concat([chunk.subarray(start, at), Buffer.of(NEWLINE)]));
        start = at;
        column = 1;
      }
    }
    parser.write(chunk.subarray(start));
  };
}
