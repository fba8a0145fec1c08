/** What each UART has had to throw away since its board started. */
import { portRegister, Row } from "../../firmware/format/registers.ts";
import { RigError } from "../../src/errors.ts";
import { counted, printable } from "../../src/text.ts";
import { wordsOf } from "../console/reply.ts";
import type { RunningBoard } from "./running-board.ts";

export interface LinkCount {
  readonly board: string;
  readonly uart: string;
  /** Times that bytes were skipped because they made no valid frame. */
  readonly rejected: number;
  /** Frames that bore the board's own tag. One in 32,768 does so by chance. */
  readonly echoes: number;
}

async function countsOf({ console }: RunningBoard): Promise<LinkCount[]> {
  const { name, profile } = console.board;
  const ports = profile.uarts.length;
  const first = portRegister(Row.Rejected, ports, 0);
  try {
    const words = wordsOf(
      (await console.request((tag) => `SN.r("${tag}",${first},${2 * ports})`)).payload,
    );
    return profile.uarts.map(({ device }, port) => ({
      board: name,
      uart: device,
      rejected: words[port] >>> 0,
      echoes: words[portRegister(Row.Echoes, ports, port) - first] >>> 0,
    }));
  } catch (error) {
    if (error instanceof RigError) return [];
    throw error;
  }
}

/** Boards that do not answer are left out. */
export async function linkCounts(boards: readonly RunningBoard[]): Promise<LinkCount[]> {
  const answering = boards.filter(({ power, silence }) => power !== "off" && !silence);
  return (await Promise.all(answering.map(countsOf))).flat();
}

/** No line for a clean link. */
export function describeLink({ board, uart, rejected }: LinkCount): string[] {
  const line = `board ${board}, ${uart}: ${counted(rejected, "damaged frame")} rejected since it started`;
  return rejected > 0 ? [printable(line)] : [];
}
