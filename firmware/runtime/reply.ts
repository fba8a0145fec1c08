import { crc32 } from "./board.ts";
import { salt } from "./memory.ts";

/** Answers the host's request `tag`. The salt tells the host one boot from the next. */
export function reply(tag: string, payload: string): void {
  const text = tag + " " + salt + " " + payload;
  print("~" + text + " " + crc32(text));
}
