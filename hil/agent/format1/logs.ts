/** The operations of firmware/format/logs.ts, which are the same on a console and over the links. */
import { isUtf8 } from "node:buffer";
import { LogAsk } from "../../../firmware/format/logs.ts";
import { RigError } from "../../../src/errors.ts";
import type { BoardAgent } from "../agent.ts";

export interface LogPage {
  readonly boot: number;
  /** The number of the line that follows these. */
  readonly next: number;
  /** Of those asked for, how many the board no longer has. They came before these. */
  readonly dropped: number;
  /** Times are in ms since the boot. */
  readonly nowMs: number;
  readonly lines: readonly { readonly boardMs: number; readonly text: string }[];
}

/** Espruino's strings are UTF-8, or else have a byte for each character. */
function decoded(bytes: string): string {
  const buffer = Buffer.from(bytes, "latin1");
  return isUtf8(buffer) ? buffer.toString() : bytes;
}

/** Some of the lines from number `from` on. The board keeps them, so a lost reply loses none. */
export async function readLog(agent: Pick<BoardAgent, "serve">, from: number): Promise<LogPage> {
  const answer = (await agent.serve(LogAsk.Read, [from])).toString("latin1");
  const [head = "", ...rest] = answer.split("\n").slice(0, -1);
  if (!/^-?\d+ \d+ \d+ -?\d+$/.test(head) || !rest.every((line) => /^-?\d+ /.test(line)))
    throw new RigError("its log makes no sense");
  const [boot, next, dropped, nowMs] = head.split(" ").map(Number);
  const lines = rest.map((line) => ({
    boardMs: Number.parseInt(line, 10),
    text: decoded(line.slice(line.indexOf(" ") + 1).replace(/\r$/, "")),
  }));
  return { boot, next, dropped, nowMs, lines };
}

/** Tells a board that no later reader is to be given the lines before number `next`. */
export async function releaseLog(agent: BoardAgent, boot: number, next: number): Promise<void> {
  await agent.serve(LogAsk.Release, [boot, next]);
}
