import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, messageOf } from "./errors.ts";

/** Writes a file that the user asked for, making its folder if need be. */
export function writeOutput(file: string, contents: string | Uint8Array): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, contents);
  } catch (error) {
    throw new InputError(`Cannot write "${file}": ${messageOf(error)}`);
  }
}
