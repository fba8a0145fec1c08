/** The host's side of apps' messages. See docs/messages.md. */
import { Address, Mail, MailOperation, Queue, Receipt } from "../../firmware/format/mail.ts";
import { RigError } from "../../src/errors.ts";
import { wordsOf } from "../console/reply.ts";
import { type AppBoard, type AppBoards, firstAnswering, requireUse } from "./board.ts";
import { encodeJson } from "./json.ts";

export const MOST_QUEUED: number = Queue.Slots;

export interface MailStatus {
  readonly id: number;
  /** Lets the host post one message. */
  readonly ticket: number;
  /** The messages that wait to go up, and down. */
  readonly queued: readonly [up: number, down: number];
  /** With hooks: how many of the host's messages the app has had since the boot. */
  readonly delivered?: number;
  /** The checksums of the latest of those, oldest first. */
  readonly latest: readonly number[];
}

export interface Sending {
  /** The board at which the message enters. By default it is the first that runs. */
  readonly from?: number;
  /** By default, all. */
  readonly to?: number | "leader" | "all";
  readonly message: unknown;
}

export async function mailStatus(board: AppBoard): Promise<MailStatus> {
  const words = wordsOf(await board.agent.serve(MailOperation.Status));
  if (words.length < 4) throw new RigError("its answer about messages makes no sense");
  const [id, ticket, up, down, delivered, ...ring] = words;
  const oldest = (delivered ?? 0) % Mail.Journal;
  const latest = [...ring.slice(oldest), ...ring.slice(0, oldest)];
  return { id, ticket, queued: [up, down], delivered, latest };
}

async function addressOf({ boards }: AppBoards, to: Sending["to"]): Promise<number> {
  if (typeof to !== "number") return to === "leader" ? Address.Leader : Address.All;
  const board = boards[to];
  requireUse(board, "messages");
  return board.shared.id ?? (await board.required(mailStatus(board))).id;
}

/** Hands a message to a board, at most once. Gives false if that board's queue is full. */
export async function sendMessage(
  session: AppBoards,
  { from, to, message }: Sending,
): Promise<boolean> {
  const text = wordsOf(encodeJson(message, "message"));
  const board = from === undefined ? firstAnswering(session.boards) : session.boards[from];
  requireUse(board, "messages");
  const address = await addressOf(session, to);
  const { ticket } = await board.required(mailStatus(board));
  const answer = board.agent.serve(MailOperation.Post, [ticket, address, ...text]);
  return wordsOf(await board.required(answer))[0] !== Receipt.Full;
}
