/** Writes a result of any size without holding it all in memory. */
import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { jsonPieces, type Result } from "./result.ts";

/** Prints `{ ...fields, ...result }` as one JSON document, as fast as the reader takes it. */
export async function printJson(out: Writable, fields: object, result: Result): Promise<void> {
  try {
    await pipeline(Readable.from(jsonPieces(fields, result)), out, { end: false });
  } catch (error) {
    // A reader such as `head` has seen enough.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}
