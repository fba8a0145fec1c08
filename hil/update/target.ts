/** One board's side of an update, as firmware/format/update.ts has it. */
import { Command, Flag, UpdateOperation, Verdict } from "../../firmware/format/update.ts";
import { RigError } from "../../src/errors.ts";
import { type Description, describe } from "../cable/describe.ts";
import { type Mailbox, UnreachableError } from "../cable/mailbox.ts";
import { type Clock, sleep } from "../clock.ts";
import type { Key } from "./key.ts";

/** How long a board may be out of reach, as after a power cut, before the update gives up. */
export const PATIENCE_MS = 30_000;
export const POLL_MS = 250;
/** The JavaScript kernel of the slowest board checks the largest program in this time. */
const CHECK_MS = 600_000;
/** How often a command is given again to a board that has restarted. */
const TRIES = 3;

const REFUSALS: Partial<Record<Verdict, string>> = {
  [Verdict.None]: "it keeps restarting",
  [Verdict.Checking]: "it never finished checking a command",
  [Verdict.NoKey]: "it holds no key. Flash it once over USB with --key",
  [Verdict.WrongTag]: "it refused the key. Give the one with which it was flashed over USB",
};

export interface Status {
  readonly verdict: Verdict;
  readonly onTrial: boolean;
  /** A bit for each port on which it hears a neighbour. */
  readonly live: number;
  /** These two are missing while it checks a command. */
  readonly challenge?: Buffer;
  readonly build?: number;
}

export interface SpareSlot {
  readonly crc: number;
  readonly size: number;
  readonly free: number;
  readonly erased: number;
}

export class Target {
  readonly clock: Clock;
  /** What it last said of itself. */
  description: Description | undefined;

  /** @param program what it is to run */
  constructor(
    readonly board: number,
    readonly mailbox: Mailbox,
    readonly program: Buffer,
    private readonly key: Key | undefined,
    private readonly signal?: AbortSignal,
  ) {
    this.clock = mailbox.cable.clock;
  }

  /** How many wires away it is. */
  get depth(): number {
    return this.mailbox.way.route()?.length ?? 0;
  }

  async pause(ms: number): Promise<void> {
    this.signal?.throwIfAborted();
    await sleep(this.clock, ms);
  }

  /** Repeats a job while the board is out of reach. */
  async persist<T>(job: () => Promise<T>): Promise<T> {
    for (const end = this.clock.now() + PATIENCE_MS; ; await this.pause(POLL_MS)) {
      this.signal?.throwIfAborted();
      try {
        return await job();
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
        if (this.clock.now() > end) throw new UnreachableError("it is unreachable");
      }
    }
  }

  async describe(): Promise<Description> {
    this.description = await describe(this.mailbox);
    return this.description;
  }

  async status(): Promise<Status> {
    const answer = await this.mailbox.call(UpdateOperation.Status);
    const flags = answer.readInt32LE(0);
    const hasChallenge = answer.length >= 16;
    return {
      verdict: flags & Flag.VerdictMask,
      onTrial: (flags & Flag.OnTrial) !== 0,
      live: flags >>> Flag.LiveShift,
      ...(hasChallenge && { challenge: answer.subarray(4, 16), build: answer.readUInt32LE(12) }),
    };
  }

  /** The checksum is that of the given bytes of the spare program. */
  async spare(from = 0, length = 1): Promise<SpareSlot> {
    const answer = await this.persist(() =>
      this.mailbox.call(UpdateOperation.Spare, [from, length]),
    );
    if (answer.length < 16) throw new RigError("its answer over the links makes no sense");
    const [crc, size, free, erased] = [0, 4, 8, 12].map((at) => answer.readUInt32LE(at));
    return { crc, size, free, erased };
  }

  /** Gives a command, and does not wait for the verdict. Gives the board's status from just before. */
  async send(command: Command, ...values: number[]): Promise<Status> {
    const status = await this.settled();
    if (!this.key) throw new RigError("an update over the links needs --key");
    if (!status.challenge) throw new RigError(REFUSALS[Verdict.Checking]);
    const block = new Int32Array(4);
    block.set([command, ...values]);
    const tag = this.key.tag(
      command === Command.Check ? this.program : Buffer.alloc(0),
      Buffer.concat([status.challenge, Buffer.from(this.description?.serial ?? "", "latin1")]),
      Buffer.from(block.buffer),
    );
    const words = [...block, ...[0, 4, 8, 12].map((at) => tag.readInt32LE(at))];
    await this.persist(() => this.mailbox.call(UpdateOperation.Command, words));
    return status;
  }

  /** @throws RigError unless the board has carried the command out */
  async command(command: Command, ...values: number[]): Promise<void> {
    let verdict = Verdict.None;
    for (let attempt = 0; attempt < TRIES && verdict === Verdict.None; attempt++) {
      await this.send(command, ...values);
      ({ verdict } = await this.settled());
    }
    if (verdict === Verdict.Done) return;
    if (verdict === Verdict.WrongTag && command === Command.Check)
      throw new RigError("it refused the image, which is not the one that was sent");
    throw new RigError(REFUSALS[verdict] ?? `it refused the ${Command[command]} command`);
  }

  /** Its status, once it is checking no command. */
  async settled(): Promise<Status> {
    const began = this.clock.now();
    for (;;) {
      const status = await this.persist(() => this.status());
      const waitedMs = this.clock.now() - began;
      if (status.verdict !== Verdict.Checking || waitedMs > CHECK_MS) return status;
      await this.pause(POLL_MS + waitedMs / 8);
    }
  }
}
