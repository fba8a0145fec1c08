import { crc32 } from "node:zlib";

/** A reply is the end of a line: `~tag boot payload crc`, the CRC-32 covering all between `~` and itself. */
export interface Reply {
  readonly tag: string;
  /** Differs from one start of the firmware to the next; 0 where the interpreter itself replies. */
  readonly boot: number;
  readonly payload: string;
}

/**
 * Anything may come before the `~`: a prompt, noise, or the start of someone else's line. Terminal
 * drivers and telnet servers add CR or NUL to the line's end.
 */
export function parseReply(line: string): Reply | "damaged" | undefined {
  const start = line.lastIndexOf("~");
  if (start < 0) return undefined;
  const match = /^((\w+) (-?\d+) (.*)) (\d+)[\r\0]*$/.exec(line.slice(start + 1));
  if (!match || crc32(Buffer.from(match[1], "latin1")) !== Number(match[5])) return "damaged";
  return { tag: match[2], boot: Number(match[3]), payload: match[4] };
}

/** Little-endian words, from bytes or their base64. */
export function wordsOf(data: string | Buffer): number[] {
  const bytes = typeof data === "string" ? Buffer.from(data, "base64") : data;
  return Array.from({ length: bytes.length >> 2 }, (_, word) => bytes.readInt32LE(4 * word));
}
