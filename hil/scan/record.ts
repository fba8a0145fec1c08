/** Puts a scan's findings into the rig file, editing one that is there so that its comments and settings stay. */
import { Document, isSeq, type YAMLMap, YAMLSeq } from "yaml";
import { InputError } from "../../src/errors.ts";
import { counted, printable } from "../../src/text.ts";
import { hasBoardsOverLinks } from "../cable/site.ts";
import { MAX_BOARDS } from "../rig/from-graph.ts";
import { CABLE_KEYS, deviceOf } from "../rig/hookup.ts";
import type { BoardProfile } from "../rig/profile.ts";
import { endName, type Rig } from "../rig/rig.ts";
import { type RigFile, saveDocument } from "../rig/rig-file.ts";
import { Source } from "../rig/source.ts";
import type { Problem } from "./diagnose.ts";
import { replaceKeys } from "./entry.ts";
import type { ScannedBoard } from "./match.ts";

export interface Scanned extends Rig {
  readonly boards: readonly ScannedBoard[];
}

export interface RecordOptions {
  readonly out: string;
  readonly known?: RigFile;
  /** Drop the file's boards and wires that were not found. */
  readonly prune?: boolean;
  /** What goes after `type:`. */
  readonly typeOf: (profile: BoardProfile) => string;
  readonly note: (line: string) => void;
}

export interface Recorded {
  /** Edits to a file that was there. */
  readonly changes: string[];
  readonly problems: Problem[];
}

const KEPT = "It stays in the file, unless you scan with --prune.";

function listAt(document: Document, key: string): YAMLSeq {
  const there = document.get(key, true);
  if (isSeq(there) && there.items.length > 0) return there;
  const { comment, commentBefore } = (there ?? {}) as Partial<YAMLSeq>;
  const list = Object.assign(new YAMLSeq(), { comment, commentBefore });
  document.set(key, list);
  return list;
}

function isAt(port: string | undefined, board: ScannedBoard): boolean {
  return !!port && !!board.port && deviceOf(port) === deviceOf(board.port);
}

/**
 * Gives `through` to the file's boards that were found over the links. A file that has none yet is one from
 * the desk, whose cables are gone. In any other, a board keeps its cable unless that now leads to `first`.
 *
 * @param uncabled the file's boards that this scan has dropped, or left without their cables
 */
function recordThrough(
  entries: readonly YAMLMap[],
  boards: readonly ScannedBoard[],
  uncabled: Set<number>,
  { known, note, prune }: RecordOptions,
  log: Recorded,
): void {
  if (!known || !hasBoardsOverLinks({ boards })) return;
  const [first] = boards;
  const reachThroughFirst = (index: number): void => {
    replaceKeys(entries[index], CABLE_KEYS, "through", first.name);
    log.changes.push(`${known.rig.boards[index].name}: through is now ${first.name}`);
  };
  for (const { name, entry } of boards.slice(1)) {
    if (entry === undefined || known.rig.boards[entry].through !== undefined) continue;
    const { port, socket } = known.hookups[entry];
    const hasOwn = socket ? socket !== first.socket : port && !isAt(port, first);
    if (hasOwn && hasBoardsOverLinks(known.rig)) {
      const key = socket ? "socket and port" : "port";
      note(
        printable(
          `Board ${name} keeps its own cable. If that is gone, delete its ${key} and scan again.`,
        ),
      );
    } else {
      reachThroughFirst(entry);
      uncabled.add(entry);
    }
  }
  for (const [index, { through }] of known.rig.boards.entries()) {
    const stays = !prune || boards.some(({ entry }) => entry === index);
    if (stays && index !== first.entry && through !== undefined && uncabled.has(through))
      reachThroughFirst(index);
  }
}

function recordBoards(
  document: Document,
  { boards }: Scanned,
  options: RecordOptions,
  log: Recorded,
): void {
  const { known, prune, typeOf } = options;
  const list = listAt(document, "boards");
  const dropped = new Set<unknown>();
  const uncabled = new Set<number>();
  for (const [index, { name, profile, serial, through }] of known?.rig.boards.entries() ?? []) {
    const node = list.items[index] as YAMLMap;
    const { port, socket, baud } = known?.hookups[index] ?? {};
    const set = (key: string, value: unknown): void => {
      node.set(key, String(value));
      log.changes.push(`${name}: ${key} is now ${value}`);
    };
    const board = boards.find(({ entry }) => entry === index);
    if (board) {
      if (board.profile.id !== profile.id) set("type", typeOf(board.profile));
      if (!board.port) continue;
      if (through !== undefined) replaceKeys(node, ["through"], "port", board.port);
      if ((port || !socket) && !isAt(port, board)) set("port", board.port);
      if (socket && board.socket && board.socket !== socket) set("socket", board.socket);
      // Whatever is plugged into a socket is meant, so that board is not tied to one chip.
      if (board.serial && !serial && !socket) set("serial", board.serial);
      if (board.baud && board.baud !== baud) set("baud", board.baud);
    } else if (prune) {
      dropped.add(node);
      uncabled.add(index);
      log.changes.push(`removed board ${name}`);
    } else {
      const hint =
        through === undefined || hasBoardsOverLinks({ boards })
          ? ""
          : " Only `slopenet scan --through` looks for it.";
      log.problems.push({ kind: "differs", text: `Board ${name} was not found.${hint} ${KEPT}` });
      // Two entries for one device would make the file unreadable.
      const taken = {
        port: boards.some((each) => isAt(port, each)) && port,
        socket: boards.some((each) => each.socket === socket) && socket,
      };
      for (const [key, value] of Object.entries(taken).filter(([, value]) => value)) {
        node.delete(key);
        if (key === "socket" || !socket) uncabled.add(index);
        node.commentBefore = [node.commentBefore, ` ${name} had ${key}: ${value}`]
          .filter(Boolean)
          .join("\n");
        log.changes.push(`${name}: another board now has its ${key}, ${value}`);
      }
    }
  }
  recordThrough(list.items as YAMLMap[], boards, uncabled, options, log);
  list.items = list.items.filter((node) => !dropped.has(node));
  for (const { name, profile, port, through = -1, serial, baud, entry } of boards) {
    if (entry !== undefined) continue;
    list.add(
      document.createNode({
        name,
        type: typeOf(profile),
        port,
        through: boards[through]?.name,
        serial,
        baud: baud?.toString(),
      }),
    );
    log.changes.push(`added board ${name}`);
  }
  if (list.items.length > MAX_BOARDS) {
    throw new InputError(
      `${options.out} would have more than ${counted(MAX_BOARDS, "board")}, which is the most that a rig may have. --prune drops those that were not found.`,
    );
  }
}

function recordWires(
  document: Document,
  scanned: Scanned,
  { known, prune }: RecordOptions,
  log: Recorded,
): void {
  const named = (rig: Rig): string[][] =>
    rig.wires.map((wire) => wire.map((end) => endName(rig, end)));
  const has = (wires: string[][], [a, b]: string[]): boolean =>
    wires.some((wire) => wire.includes(a) && wire.includes(b));
  const [found, written] = [named(scanned), known ? named(known.rig) : []];
  const list = listAt(document, "wires");
  const stays = written.map((wire) => !prune || has(found, wire));
  list.items = list.items.filter((_, index) => stays[index]);
  for (const wire of written.filter((each) => !has(found, each))) {
    if (prune) log.changes.push(`removed the wire ${wire.join(" to ")}`);
    else
      log.problems.push({
        kind: "differs",
        text: `The rig file's wire ${wire.join(" to ")} was not found. ${KEPT}`,
      });
  }
  const used = written.filter((_, index) => stays[index]).flat();
  for (const wire of found.filter((each) => !has(written, each))) {
    if (wire.some((end) => used.includes(end))) {
      log.problems.push({
        kind: "differs",
        text: `There is a wire ${wire.join(" to ")}, but the rig file says otherwise. --prune records it.`,
      });
    } else {
      list.add(document.createNode(wire, { flow: true }));
      log.changes.push(`added the wire ${wire.join(" to ")}`);
    }
  }
}

export function record(scanned: Scanned, options: RecordOptions): Recorded {
  const { out, known } = options;
  const document = known
    ? new Source(out, "failsafe").document
    : new Document({ version: "1" }, { schema: "failsafe" });
  const log: Recorded = { changes: [], problems: [] };
  recordBoards(document, scanned, options, log);
  recordWires(document, scanned, options, log);
  if (log.changes.length > 0) saveDocument(out, document);
  return known ? log : { ...log, changes: [] };
}
