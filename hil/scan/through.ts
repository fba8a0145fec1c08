/** A scan through one cable: from what the boards say of themselves to a rig, and to what looks wrong. */
import { RigError } from "../../src/errors.ts";
import { reach, type WireEnd } from "../../src/model/wiring.ts";
import { counted, printable } from "../../src/text.ts";
import { hasRelay } from "../agent/post.ts";
import { Cable } from "../cable/cable.ts";
import { MOST_WIRES } from "../cable/packet.ts";
import { MAX_BOARDS } from "../rig/from-graph.ts";
import type { BoardProfile } from "../rig/profile.ts";
import { endName } from "../rig/rig.ts";
import { diagnose, type Problem } from "./diagnose.ts";
import { type Desk, type Found, profileOf } from "./discover.ts";
import { livePorts } from "./live-ports.ts";
import { matchBoards } from "./match.ts";
import type { Scanned } from "./record.ts";
import { PROBES } from "./survey.ts";
import { canLeave, type Visited, type Walked, walk } from "./walk.ts";

const SERIAL = /^[\w-]{1,64}$/;

async function requireRelay({ candidate, console, identity }: Found): Promise<void> {
  if (identity.firmware && (await hasRelay(console))) return;
  throw new RigError(
    identity.firmware
      ? `${candidate.port}: its build of slopenet has no relay, so it cannot pass questions on. Flash every board over its own cable first, without --no-relay.`
      : `${candidate.port}: slopenet is not running on it. Flash every board over its own cable first: \`slopenet scan\`, and then \`slopenet flash rig.yaml\`.`,
  );
}

/** Gives a board's profile, or else the reason why a rig file cannot hold the board. */
function admit({ boards }: Walked, board: number, desk: Desk): BoardProfile | string {
  const { serial, type, ports } = boards[board];
  if (!SERIAL.test(serial)) return "its serial is not one that a chip gives";
  if (boards.findIndex((other) => other.serial === serial) < board)
    return "another board gives the same serial, so a rig file could not tell the two apart";
  const entry = desk.known?.rig.boards.find((each) => each.serial === serial)?.profile;
  const fitting = desk.profiles.filter(({ uarts }) => uarts.length === ports);
  try {
    const profile = profileOf(type, entry?.id === type ? [entry] : [...fitting, ...desk.profiles]);
    if (profile.uarts.length === ports) return profile;
    return `it was flashed with ${counted(ports, "link")}, but the profile of ${profile.id} has ${profile.uarts.length}. Use the profile that it was flashed with, by --board or as its type in the file`;
  } catch (error) {
    if (!(error instanceof RigError)) throw error;
    return error.message;
  }
}

/** What is amiss at a port that hears the election, but from which no answer came. */
function silence(visited: Visited, port: number, name: string): string {
  if (canLeave(visited, port))
    return `${name} hears a board that answers no packet. Either that board's build has no relay, and it must be flashed over its own cable, or the wire to its RX is broken.`;
  return visited.route.length < MOST_WIRES
    ? `${name} has a neighbour, but packets use only a board's first seven links. Move that wire.`
    : `${name} has a neighbour, but its board is already ${MOST_WIRES} wires from the cable, which is the longest route. Put the cable nearer the middle, or add a second one.`;
}

export async function traceThrough(
  first: Found,
  desk: Desk,
  signal?: AbortSignal,
): Promise<{ rig: Scanned; problems: Problem[] }> {
  await requireRelay(first);
  desk.note(printable(`Asking over the links behind ${first.candidate.port}.`));
  const cable = new Cable(first.console);
  const walked = await walk(cable, { mostBoards: MAX_BOARDS, signal, note: desk.note });
  const { wiring, failures } = walked;
  const admitted = walked.boards.map((_, board) => admit(walked, board, desk));
  if (typeof admitted[0] === "string")
    throw new RigError(`${first.candidate.port}: ${admitted[0]}.`);

  // A route needs the file to hold every board on it.
  const kept = [...reach(wiring, [0], (_, to) => typeof admitted[to] !== "string")]
    .filter(([, { hops }]) => hops <= MOST_WIRES)
    .map(([board]) => board);
  const sightings = kept.map((board) => ({
    ...(board === 0 && first),
    identity: walked.boards[board],
    profile: admitted[board] as BoardProfile,
  }));
  const boards = matchBoards(sightings, desk.known).map((board, index) =>
    index === 0 ? board : { ...board, through: 0 },
  );
  const inRig = (end?: WireEnd): WireEnd[] =>
    end && kept.includes(end.board) ? [{ ...end, board: kept.indexOf(end.board) }] : [];
  const hearings = kept.flatMap((board, index) =>
    wiring[board].map((far, port) => ({
      at: { board: index, port },
      senders: inRig(far).map((from) => ({ from, intact: PROBES })),
      bytes: 0,
    })),
  );
  const { wires, problems } = diagnose({ boards }, { hearings, consoles: [] });

  const quoted = (text: string): string => printable(text.slice(0, 64));
  const nameOf = (end: WireEnd): string =>
    inRig(end).map((each) => endName({ boards }, each))[0] ??
    `link ${end.port + 1} of chip ${quoted(walked.boards[end.board].serial)}`;
  const unreachable = (text: string): void => void problems.push({ kind: "unreachable", text });
  for (const [board, visited] of walked.boards.entries()) {
    if (kept.includes(board)) continue;
    const verdict = admitted[board];
    const reason =
      typeof verdict === "string" ? verdict : "it lies behind a board that is left out";
    const place = nameOf(wiring[board][visited.port] as WireEnd);
    unreachable(`Chip ${quoted(visited.serial)}, on ${place}, is left out: ${reason}.`);
  }
  for (const { end, reason } of failures)
    if (!wiring[end.board][end.port])
      unreachable(`The board on ${nameOf(end)} is left out: ${reason}.`);
  for (const board of kept) {
    signal?.throwIfAborted();
    const visited = walked.boards[board];
    const silent = wiring[board].flatMap((far, port) =>
      far || failures.some(({ end }) => end.board === board && end.port === port) ? [] : [port],
    );
    if (silent.length === 0) continue;
    const live = await livePorts(cable, visited);
    for (const port of silent) {
      const name = nameOf({ board, port });
      if (live !== undefined && (live >> port) & 1) unreachable(silence(visited, port, name));
      else if (live === undefined && !canLeave(visited, port))
        unreachable(
          `No route leaves by ${name}, and its board does not say whether it has a neighbour there. The longest route has ${MOST_WIRES} wires.`,
        );
    }
  }
  if (boards.length === 1 && problems.length === 0) {
    problems.push({
      kind: "unwired",
      text: `No neighbour of board ${boards[0].name} answers. Check that they have power and slopenet, and that each TX goes to an RX.`,
    });
  }
  return { rig: { boards, wires }, problems };
}
