/** Sends a message or writes the setting, and waits to see where it gets. */
import { crc32 } from "node:zlib";
import { Mail } from "../../firmware/format/mail.ts";
import { RigError } from "../../src/errors.ts";
import { isSeen } from "../observe/picture.ts";
import type { RunningBoard } from "../observe/running-board.ts";
import { periodOf } from "../rig/rig.ts";
import type { Session } from "../session.ts";
import { firstAnswering, requireUse, uses } from "./board.ts";
import { encodeJson } from "./json.ts";
import { type MailStatus, mailStatus, type Sending, sendMessage } from "./messages.ts";
import { writeSetting } from "./setting.ts";

/** Several times what a message or a setting needs to cross the rig. */
export function spreadMs({ boards, bench, leases }: Session): number {
  return periodOf(bench.rig) * (40 + 20 * boards.length) + 2 * leases.linkTripMs;
}

/** What names one of the host's messages in a board's journal. */
export function checksumOf(message: unknown): number {
  return crc32(encodeJson(message, "message")) | 0;
}

/** The checksums of the deliveries since a board's count of them was `count`, as far as it remembers. */
export function deliveredSince({ delivered = 0, latest }: MailStatus, count: number): number[] {
  return delivered > count ? latest.slice(-Math.min(delivered - count, Mail.Journal)) : [];
}

/** Gives nothing for a board that cannot be asked. */
export async function tryMailStatus(board: RunningBoard): Promise<MailStatus | undefined> {
  if (!uses(board, "messages") || !board.running || board.booting || board.silence !== undefined)
    return undefined;
  return mailStatus(board).catch((error) => {
    if (error instanceof RigError) return undefined;
    throw error;
  });
}

/** Boards that have just started have no tree yet. Any others are taken as they are. */
async function awaitTree(session: Session): Promise<void> {
  if (session.flashed) await session.untilStable(session.patienceMs);
}

/** Only boards with hooks tell of deliveries, so without them there are no lists of names. */
export async function sendAndFollow(
  session: Session,
  to: Required<Sending>["to"],
  message: unknown,
): Promise<{ taken: boolean; delivered?: string[]; missed?: string[] }> {
  const { boards, bench } = session;
  requireUse(firstAnswering(boards), "messages");
  await awaitTree(session);
  const before = await Promise.all(boards.map(tryMailStatus));
  const taken = await sendMessage(session, { to, message });
  if (!taken || before.some((status) => status && status.delivered === undefined)) return { taken };
  const counts = before.map((status) => status?.delivered);
  const reached = new Set<RunningBoard>();
  const wanted = typeof to === "number" ? [boards[to]] : boards;
  const isDone = (): boolean => reached.size >= (to === "all" ? boards.length : 1);
  const deadline = bench.clock.now() + spreadMs(session);
  while (!isDone() && bench.clock.now() < deadline) {
    await session.watch(periodOf(bench.rig));
    for (const board of wanted.filter((each) => !reached.has(each))) {
      const status = await tryMailStatus(board);
      const news = status && deliveredSince(status, counts[board.index] ?? status.delivered ?? 0);
      if (news?.includes(checksumOf(message))) reached.add(board);
    }
  }
  const names = (have: boolean): string[] =>
    wanted.filter((board) => reached.has(board) === have).map(({ name }) => name);
  const missed = to === "leader" ? (isDone() ? [] : ["the leader"]) : names(false);
  return { taken, delivered: names(true), missed };
}

export async function setAndFollow(
  session: Session,
  value: unknown,
): Promise<{ holding: string[]; missed: string[] }> {
  const { boards } = session;
  const first = firstAnswering(boards);
  requireUse(first, "setting");
  await awaitTree(session);
  await writeSetting(session, value, first.index);
  const holds = ({ shared }: RunningBoard): boolean =>
    JSON.stringify(shared.record?.value) === JSON.stringify(value);
  const { sightings } = await session.watch(spreadMs(session), ({ sightings }) =>
    boards.every((board) => holds(board) || !isSeen(sightings[board.index])),
  );
  const names = (have: boolean): string[] =>
    boards
      .filter((board) => (isSeen(sightings[board.index]) && holds(board)) === have)
      .map(({ name }) => name);
  return { holding: names(true), missed: names(false) };
}
