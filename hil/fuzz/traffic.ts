/** Sends messages and writes settings while a storm blows, and judges from outside what becomes of them. */
import { neighbours } from "../../src/model/wiring.ts";
import { below, pick, type Random, seeded } from "../../src/random.ts";
import { uses } from "../apps/board.ts";
import { checksumOf, deliveredSince, spreadMs } from "../apps/follow.ts";
import { MOST_QUEUED, mailStatus, type Sending, sendMessage } from "../apps/messages.ts";
import { writeSetting } from "../apps/setting.ts";
import type { RunningBoard } from "../observe/running-board.ts";
import { periodOf } from "../rig/rig.ts";
import type { Session } from "../session.ts";

/** On average, over the whole rig. */
const POLLS_A_MESSAGE = 2;
/** Long enough to fill a queue that is slow to empty. */
const BURST = MOST_QUEUED + 2;
/** A longer burst would hold its poll up until leases lapsed. */
const BURST_PERIODS = 10;
const POLLS_A_BURST = 8;
const POLLS_A_SETTING = 5;
const MOST_REASONS = 8;

interface Sent extends Sending {
  /** The boards whose apps have had it. */
  readonly reached: Set<RunningBoard>;
}

export function hasTraffic({ boards }: Session): boolean {
  return boards.some((board) => uses(board, "messages") || uses(board, "setting"));
}

export class Traffic {
  /** Whether to send and write. The checks go on regardless. */
  blowing = false;
  private readonly random: Random;
  private readonly reasons = new Set<string>();
  private readonly sent = new Map<number, Sent>();
  /** As JSON: what the host wrote, and what the boards held at first. */
  private readonly written = new Set<string>();
  private readonly writtenOn = new Set<RunningBoard>();
  private readonly journals = new Map<RunningBoard, { boot?: number; count: number }>();
  private readonly drained = new Set<RunningBoard>();
  private readonly seen = new Set<RunningBoard>();
  /** Of an app that may write settings of its own, only the checksum can be known. */
  private readonly appMayWrite: boolean;

  constructor(
    private readonly session: Session,
    seed: string,
  ) {
    this.random = seeded(seed, "traffic");
    const { program } = session;
    const code = program && "code" in program ? String(program.code) : undefined;
    this.appMayWrite = code?.includes("SN_SETTING.write") ?? true;
    for (const board of session.boards) board.shared.onPoll = () => this.visit(board);
  }

  /** Waits for the healed rig to finish its work, and gives all that was wrong. */
  async verdict(): Promise<string[]> {
    const { session } = this;
    this.blowing = false;
    this.drained.clear();
    const isOver = (): boolean => this.reasons.size > 0 || this.unfinished().length === 0;
    await session.watch(session.patienceMs + spreadMs(session), isOver);
    return this.reasons.size > 0 ? this.found : this.unfinished();
  }

  get found(): string[] {
    return [...this.reasons].slice(0, MOST_REASONS);
  }

  stop(): void {
    for (const { shared } of this.session.boards) shared.onPoll = undefined;
  }

  private unfinished(): string[] {
    const { boards } = this.session;
    const edges = this.session.edges();
    return boards.flatMap((board) => {
      const { name, index, shared } = board;
      const differs = (other: number): boolean =>
        other > index && boards[other].shared.record?.crc !== shared.record?.crc;
      return [
        ...(uses(board, "messages") && !this.drained.has(board)
          ? [`board ${name}'s queues never emptied`]
          : []),
        ...(this.writtenOn.has(board) && !shared.record ? [`board ${name} lost its setting`] : []),
        ...neighbours(edges, index)
          .filter(differs)
          .map((other) => `boards ${name} and ${boards[other].name} ended with different settings`),
      ];
    });
  }

  private async visit(board: RunningBoard): Promise<void> {
    const { boards } = this.session;
    const isDue = (polls: number): boolean =>
      this.blowing && board.running && this.random() * polls * boards.length < 1;
    if (uses(board, "messages")) {
      await this.checkMail(board);
      if (isDue(POLLS_A_MESSAGE)) await this.send(board);
      if (isDue(POLLS_A_BURST)) await this.burst(board);
    }
    if (uses(board, "setting")) {
      this.checkSetting(board);
      if (isDue(POLLS_A_SETTING)) {
        const value = this.draw();
        this.written.add(JSON.stringify(value));
        // Like an app, it goes by this board's version alone, so that writes race and tie.
        await writeSetting({ boards: [board] }, value, 0);
        this.writtenOn.add(board);
      }
    }
    this.seen.add(board);
  }

  private draw(): unknown {
    return { storm: below(this.random, 1e9), fill: "x".repeat(below(this.random, 40)) };
  }

  private async send({ index }: RunningBoard): Promise<void> {
    const named = pick(this.random, this.session.boards);
    const addresses = ["all", "all", "leader", named.shared.id ? named.index : "all"] as const;
    const sending = { from: index, to: pick(this.random, addresses), message: this.draw() };
    this.sent.set(checksumOf(sending.message), { ...sending, reached: new Set() });
    await sendMessage(this.session, sending);
  }

  private async burst(board: RunningBoard): Promise<void> {
    const { clock, rig } = this.session.bench;
    const end = clock.now() + BURST_PERIODS * periodOf(rig);
    for (let left = BURST; left > 0 && clock.now() < end; left--) {
      await this.send(board);
      await this.checkMail(board);
    }
  }

  private async checkMail(board: RunningBoard): Promise<void> {
    const status = await mailStatus(board);
    const { name, boot } = board;
    if (status.queued.some((length) => length < 0 || length > MOST_QUEUED))
      this.reasons.add(`board ${name} had a queue of more than ${MOST_QUEUED} messages`);
    if (status.queued.every((length) => length === 0)) this.drained.add(board);
    const count = status.delivered ?? 0;
    const last = this.journals.get(board) ?? { boot, count };
    this.journals.set(board, { boot, count });
    for (const checksum of deliveredSince(status, last.boot === boot ? last.count : 0)) {
      const sent = this.sent.get(checksum);
      if (!sent) this.reasons.add(`board ${name} was given a message that nobody sent`);
      else this.checkDelivery(board, sent);
    }
  }

  private checkDelivery(board: RunningBoard, { to, message, reached }: Sent): void {
    const text = `the message ${JSON.stringify(message)}`;
    if (to === "leader" ? reached.size > 0 : reached.has(board))
      this.reasons.add(`${text} was delivered twice, the second time on board ${board.name}`);
    if (typeof to === "number" && this.session.boards[to].shared.id !== board.shared.id)
      this.reasons.add(`${text} was delivered on board ${board.name}, and was for another`);
    reached.add(board);
  }

  private checkSetting(board: RunningBoard): void {
    const { record } = board.shared;
    if (!record) return;
    const text = JSON.stringify(record.value);
    if (!this.seen.has(board)) this.written.add(text);
    if (record.value === undefined || !(this.appMayWrite || this.written.has(text)))
      this.reasons.add(`board ${board.name} held a setting that nobody wrote`);
  }
}
