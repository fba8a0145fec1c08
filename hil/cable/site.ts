import { InputError } from "../../src/errors.ts";
import { reach } from "../../src/model/wiring.ts";
import type { BoardConsole } from "../console/board-console.ts";
import { farEnds, type Rig } from "../rig/rig.ts";
import { Cable } from "./cable.ts";
import { Mailbox } from "./mailbox.ts";
import { MOST_WIRES } from "./packet.ts";
import { Routes, routable } from "./routes.ts";

export function hasBoardsOverLinks({ boards }: Pick<Rig, "boards">): boolean {
  return boards.some(({ through }) => through !== undefined);
}

/** The same rig with one cable, at its first board that has any. */
export function withOneCable(rig: Rig): Rig {
  const first = rig.boards.findIndex(({ through }) => through === undefined);
  const boards = rig.boards.map((board, index) =>
    index === first ? board : { ...board, through: first },
  );
  return { ...rig, boards };
}

/** The same rig with a cable to each board. */
export function withAllCables(rig: Rig): Rig {
  return { ...rig, boards: rig.boards.map(({ through, ...board }) => board) };
}

/** The boards without a cable to which no route is left if those that are down relay nothing. */
export function cutOff(rig: Rig, isDown: (board: number) => boolean): number[] {
  const wiring = routable(farEnds(rig));
  const reached = new Map<number, ReturnType<typeof reach>>();
  return [...rig.boards.keys()].filter((board) => {
    const first = rig.boards[board].through;
    if (first === undefined) return false;
    const from = reached.get(first) ?? reach(wiring, [first], (relay) => !isDown(relay));
    reached.set(first, from);
    return (from.get(board)?.hops ?? Infinity) > MOST_WIRES;
  });
}

/** @throws InputError if a board has no route from its cable, or only one that is too long */
export function requireRoutes(rig: Rig): void {
  const wiring = routable(farEnds(rig));
  for (const first of new Set(rig.boards.flatMap(({ through }) => through ?? []))) {
    const reached = reach(wiring, [first]);
    for (const [board, { name, through }] of rig.boards.entries()) {
      const wires = reached.get(board)?.hops;
      if (through !== first || (wires !== undefined && wires <= MOST_WIRES)) continue;
      const from = `board "${rig.boards[first].name}"`;
      throw new InputError(
        wires === undefined
          ? `Board "${name}" is reached through ${from}, but no wires join the two.`
          : `Board "${name}" is ${wires} wires from ${from}, and the longest route has ${MOST_WIRES}. Put the cable nearer the middle, or add a second one.`,
      );
    }
  }
}

/** A run's ways over the links. A board has one mailbox for the whole run, since its requests are numbered. */
export class Site {
  private readonly firsts = new Map<number, { cable: Cable; routes: Routes }>();
  private readonly mailboxes = new Map<number, Mailbox>();
  private queue: Promise<unknown> = Promise.resolve();

  /** @param isDown whether a board is known to relay nothing */
  constructor(
    private readonly rig: Rig,
    private readonly consoles: readonly BoardConsole[],
    private readonly isDown?: (board: number) => boolean,
  ) {}

  /** Runs jobs that stop a board one by one if any board may be a relay, and otherwise at once. */
  inTurn<T>(job: () => Promise<T>): Promise<T> {
    if (!hasBoardsOverLinks(this.rig)) return job();
    const result = this.queue.then(job);
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** A board with a cable has one too, which needs no wire. */
  mailbox(board: number): Mailbox {
    const { cable, routes } = this.from(this.rig.boards[board].through ?? board);
    const mailbox = this.mailboxes.get(board) ?? new Mailbox(cable, routes.wayTo(board));
    this.mailboxes.set(board, mailbox);
    return mailbox;
  }

  /** The cable of a board that has one, and the routes from it. */
  from(first: number): { cable: Cable; routes: Routes } {
    const console = this.consoles[first];
    const made = this.firsts.get(first) ?? {
      cable: new Cable(console),
      routes: new Routes(routable(farEnds(this.rig)), first, console.clock, this.isDown),
    };
    this.firsts.set(first, made);
    return made;
  }
}
