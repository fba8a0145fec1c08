/** Wires whose two ends run builds that do not fit together. */
import { printable } from "../../src/text.ts";
import { framesFit } from "../agent/formats.ts";
import { endName, type Rig } from "../rig/rig.ts";
import type { RunningBoard } from "./running-board.ts";

export interface Mismatch {
  /** As a rig file has them: `a.Serial1`. */
  readonly wire: readonly string[];
  /** Whether the two ends can still read each other's frames. */
  readonly comesUp: boolean;
  readonly reason: string;
}

function difference(a: RunningBoard, b: RunningBoard): Omit<Mismatch, "wire"> | undefined {
  if (a.format === undefined || b.format === undefined) return undefined;
  const contrast = (first: string, second: string): string =>
    `board ${a.name} runs ${first} and board ${b.name} ${first === second ? "another version of it" : second}`;
  if (a.format !== b.format)
    return {
      comesUp: false,
      reason: contrast(`firmware format ${a.format}`, `format ${b.format}`),
    };
  // The app of a board that has no agent is unknown.
  if (a.lateAttach || b.lateAttach || a.app?.id === b.app?.id) return undefined;
  const [first, second] = [a, b].map(({ app }) => (app ? `the app ${app.name}` : "no app"));
  return { comesUp: framesFit(a.app, b.app), reason: contrast(first, second) };
}

export function mismatches(rig: Rig, boards: readonly RunningBoard[]): Mismatch[] {
  return rig.wires.flatMap((ends) => {
    const found = difference(boards[ends[0].board], boards[ends[1].board]);
    return found ? [{ wire: ends.map((end) => endName(rig, end)), ...found }] : [];
  });
}

export function describeMismatch({ wire, comesUp, reason }: Mismatch): string {
  const effect = comesUp
    ? "carries the election, but the apps misread each other"
    : "cannot come up";
  return printable(`the wire from ${wire.join(" to ")} ${effect}: ${reason}`);
}
