/** Holds an app's outputs on the boards against the reference's. */
import { AppNetwork } from "../../src/apps/network.ts";
import { wavesToSettle } from "../../src/apps/program.ts";
import { blankState } from "../../src/apps/state.ts";
import { FRESH, isRoot } from "../../src/protocol/node.ts";
import { type BoardState, isSeen, type Picture } from "../observe/picture.ts";
import type { RunningBoard } from "../observe/running-board.ts";
import type { Session } from "../session.ts";
import type { Wanted } from "./scenario.ts";

/**
 * A sensor's noise would leave no one right answer, so each input stays at its latest reading. Only on
 * a stable rig has every board taken one since it started, or since the last fault.
 */
export async function holdInputs(session: Session, { stable, boards }: Picture): Promise<void> {
  if (!stable || !session.program?.app.input) return;
  await Promise.all(
    session.boards.map(async (board, index) => {
      if (!board.hooks) return;
      board.conditions.input ??= boards[index].input;
      await board.renew();
    }),
  );
  session.awaitWaves();
}

/** Lets go of the inputs of these boards, which `holdInputs` held. */
export async function releaseInputs(
  session: Session,
  boards: readonly RunningBoard[],
): Promise<void> {
  for (const { conditions } of boards) conditions.input = undefined;
  await Promise.all(boards.map((board) => board.renew()));
  session.awaitWaves();
}

/** Espruino stops printing a fraction once it is within 1e-7. */
const FRACTION_TOLERANCE = 1e-6;

/**
 * Deep equality of two JSON values, in which only a wanted fraction may be a little off.
 *
 * @param partly whether mappings, at any depth, may have more keys than are wanted
 */
export function sameOutput(output: unknown, wanted: unknown, partly = false): boolean {
  if (typeof output === "number" && typeof wanted === "number" && !Number.isInteger(wanted))
    return Math.abs(output - wanted) <= FRACTION_TOLERANCE;
  if (typeof output !== "object" || typeof wanted !== "object" || !output || !wanted)
    return output === wanted;
  const found = new Map(Object.entries(output));
  // A scenario may write a key that has no capitals in any letter case, as it may its other keys.
  const member = (key: string): unknown => found.get(found.has(key) ? key : key.toLowerCase());
  return (
    Array.isArray(output) === Array.isArray(wanted) &&
    (found.size === Object.keys(wanted).length || (partly && !Array.isArray(wanted))) &&
    Object.entries(wanted).every(([key, value]) => sameOutput(member(key), value, partly))
  );
}

export function matches(found: unknown, { equals, contains }: Wanted): boolean {
  return contains === undefined ? sameOutput(found, equals) : sameOutput(found, contains, true);
}

export function describeWanted({ equals, contains }: Wanted): string {
  return contains === undefined ? JSON.stringify(equals) : `one with ${JSON.stringify(contains)}`;
}

export function describeOutput(
  { name, output, absent, error }: BoardState,
  wanted: Wanted,
): string {
  const has = absent ? `is ${absent}` : `has the output ${JSON.stringify(output)}`;
  return `board ${name} ${has}, not ${describeWanted(wanted)}${error ? `; its app threw at ${error}` : ""}`;
}

/** Runs the app from a clean start, on the tree and inputs of a stable picture, and compares. */
export function wrongOutput(session: Session, { sightings, boards }: Picture): string | undefined {
  const { program } = session;
  const steady = !program?.app.input || session.boards.every((board) => board.hooks);
  if (!program || !steady) return undefined;
  const running = [...sightings.keys()].filter((board) => isSeen(sightings[board]));
  const nodes = sightings.map((seen) => (isSeen(seen) ? seen.node : FRESH));
  const edges = session
    .edges()
    .map((ends) =>
      ends.flatMap((end, port) => (end ? [{ port, to: end.board, farPort: end.port }] : [])),
    );
  const reference = new AppNetwork(
    program,
    session.boards.map(({ conditions }) => blankState(program.shape, conditions.ports.length)),
    (board) => session.boards[board].conditions.input ?? boards[board].input ?? 0,
  );
  const roots = running.filter((board) => isRoot(nodes[board]));
  // A wave takes at most two rounds a level.
  const rounds = wavesToSettle(program.shape) * 2 * (running.length + 2);
  for (let round = 0; round < rounds && !reference.hasSettled(roots); round++)
    for (const board of running) reference.step(board, nodes, edges[board]);
  for (const board of running) {
    const right = reference.output(board, nodes[board]);
    if (!sameOutput(boards[board].output, right))
      return describeOutput(boards[board], { equals: right });
  }
  return undefined;
}
