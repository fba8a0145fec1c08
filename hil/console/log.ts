import { appendFileSync } from "node:fs";
import { writeOutput } from "../../src/files.ts";
import { printable } from "../../src/text.ts";
import type { BoardConsole } from "./board-console.ts";

/** The time in milliseconds, the board, and `>` for bytes to it, `<` from it, or `|` for a line that its app printed. */
export function logEntry(
  file: string,
  ms: number,
  board: string,
  mark: string,
  text: string,
): void {
  appendFileSync(
    file,
    `${printable(`${ms.toFixed(0)} ${board} ${mark} ${JSON.stringify(text)}`)}\n`,
  );
}

/** Writes an entry for each chunk. */
export function logConsoles(consoles: readonly BoardConsole[], file: string): void {
  writeOutput(file, "");
  for (const console of consoles) {
    console.onBytes = (direction, bytes) => {
      const arrow = direction === "sent" ? ">" : "<";
      logEntry(file, console.clock.now(), console.board.name, arrow, bytes);
    };
  }
}
