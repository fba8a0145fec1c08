import { appendFileSync } from "node:fs";
import { writeOutput } from "../../src/files.ts";
import { printable } from "../../src/text.ts";
import type { BoardConsole } from "./board-console.ts";

/** Writes a line for each chunk: the time in milliseconds, the board, `>` to it or `<` from it, and the bytes. */
export function logConsoles(consoles: readonly BoardConsole[], file: string): void {
  writeOutput(file, "");
  for (const console of consoles) {
    console.onBytes = (direction, bytes) => {
      const arrow = direction === "sent" ? ">" : "<";
      const line = `${console.clock.now().toFixed(0)} ${console.board.name} ${arrow} ${JSON.stringify(bytes)}`;
      appendFileSync(file, `${printable(line)}\n`);
    };
  }
}
