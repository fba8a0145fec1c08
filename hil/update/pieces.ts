/** Sends programs in pieces. Every board on a piece's route keeps it, so a program crosses each branch once. */
import { crc32 } from "node:zlib";
import { Kind, Route } from "../../firmware/format/relay.ts";
import type { Wiring } from "../../src/model/wiring.ts";
import { deliver } from "../cable/mailbox.ts";
import { dataBytes, type Ports } from "../cable/packet.ts";
import type { Way } from "../cable/routes.ts";
import { onAll } from "./steps.ts";
import type { Target } from "./target.ts";

/** More than the cable ever has on their way, so that it never waits for the next. */
const SENDERS = 24;
const MOST_LOST = 6;
/** The share of a lost piece that each delivered one makes up for. */
const FORGIVEN = 0.25;

/** For each board, the words of its program that it lacks. */
export type Lacking = ReadonlyMap<Target, Set<number>>;

/** Boards that are to run other programs have other tokens. */
export const tokenOf = ({ program }: Target): number => crc32(program) | 0;

/** The first word of a piece's data is the token. */
const wordsOn = (route: Ports): number => dataBytes(route) / 4 - 1;

function boardsOn(wiring: Wiring, first: number, route: Ports): number[] {
  const boards = [first];
  for (const [hop, port] of route.entries()) boards.push(wiring[boards[hop]][port]?.board ?? -1);
  return boards;
}

/**
 * Goes on beyond a way's end, through boards that want the same pieces, so that a ring takes one pass.
 * A longer route loses more, so it is given up once a few are lost.
 */
function onwards(way: Way, wiring: Wiring, first: number, wanting: readonly number[]): Way {
  let lost = 0;
  return {
    route() {
      const best = way.route();
      if (!best || lost >= MOST_LOST) return best;
      const route = [...best];
      // Any further, and a piece would hold less.
      while (route.length <= Route.PortsAWord) {
        const passed = boardsOn(wiring, first, route);
        const port = wiring[passed[route.length]].findIndex(
          (far) => far && wanting.includes(far.board) && !passed.includes(far.board),
        );
        if (port < 0) break;
        route.push(port);
      }
      return route;
    },
    note(route, answered) {
      if (lost >= MOST_LOST) way.note(route, answered);
      else lost = Math.max(0, lost + (answered ? -FORGIVEN : 1));
    },
  };
}

async function sendTo(
  target: Target,
  way: Way,
  lacking: Set<number>,
  onDelivered: (route: Ports, offset: number) => void,
): Promise<void> {
  const { cable } = target.mailbox;
  const token = Buffer.from(Int32Array.of(tokenOf(target)).buffer);
  const queue = [...lacking].sort((a, b) => a - b);

  async function sendPiece(offset: number): Promise<void> {
    const data = Buffer.concat([token, target.program.subarray(4 * offset).subarray(0, 24)]);
    const piece = { kind: Kind.Piece, offset, tag: 0, data };
    onDelivered((await target.persist(() => deliver(cable, way, () => piece))).route, offset);
  }

  await onAll(Array(SENDERS).fill(target), async () => {
    try {
      while (queue.length > 0) {
        const end = queue[0] + wordsOn(way.route() ?? []);
        const words = queue.splice(0, queue.findIndex((word) => word >= end) >>> 0);
        // A piece that had to take a longer route held fewer words.
        for (const word of words) if (lacking.has(word)) await sendPiece(word);
      }
    } finally {
      queue.length = 0;
    }
  });
}

/** Empties `lacking`. A board that restarted meanwhile kept none of the later pieces, which only it can tell. */
export async function sendPieces(
  wiring: Wiring,
  lacking: Lacking,
  onProgress: (target: Target) => void,
): Promise<void> {
  for (const [target, words] of [...lacking].sort(([a], [b]) => b.depth - a.depth)) {
    const first = target.mailbox.cable.console.index;
    const alike = [...lacking].filter(([{ program }]) => program.equals(target.program));
    const wanting = alike.flatMap(([{ board }, its]) => (its.size > 0 ? board : []));
    const way = onwards(target.mailbox.way, wiring, first, wanting);
    await sendTo(target, way, words, (route, offset) => {
      const passed = boardsOn(wiring, first, route);
      for (const [other, its] of alike.filter(([{ board }]) => passed.includes(board))) {
        for (let word = 0; word < wordsOn(route); word++) its.delete(offset + word);
        onProgress(other);
      }
    });
  }
}
