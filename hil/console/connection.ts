import type { SerialPortStream } from "@serialport/stream";
import { RigError } from "../../src/errors.ts";
import type { PortAddress } from "../backends/bench.ts";
import type { Clock } from "../clock.ts";
import { lineReader } from "./line-reader.ts";
import { openPort } from "./open-port.ts";
import { Outbox, type Pace } from "./outbox.ts";
import { parseReply, type Reply } from "./reply.ts";
import type { RoundTrip } from "./round-trip.ts";

/** Begins a line that Espruino should run without echoing it or its value. */
const QUIETLY = "\x10";
/** Erases a half-typed line. Unlike Ctrl-C it keeps its place in the stream, and interrupts no code. */
export const ERASE_LINE = "\x1b[2H";
/** Espruino prompts with a colon for the rest of an unfinished line. */
const PROMPT = /[>:]$/;
const CLOSE_MS = 1000;
/** An unplugged port may go on claiming to be open, so one that misses this many replies is given up. */
const MOST_TIMEOUTS = 4;
/** Enough to hold the start of a reply that came in several chunks. */
const TAIL_BYTES = 32;
const STUCK =
  "it may be stuck in a loop, which `slopenet flash` interrupts unless the board's input queue is full";

/** A request got no reply in time, or its port went away. What the board did is unknown. */
export class SilenceError extends RigError {}

export interface ConnectionOptions {
  readonly clock: Clock;
  /** It is told how long each reply took, even a late one, and lengthens the deadlines. */
  readonly roundTrip: RoundTrip;
  /** The time that a byte takes on the wire. */
  readonly byteMs: number;
  /** A tag that no earlier request to this board has had. */
  readonly nextTag: () => string;
  /** Hears each line that is no reply. */
  readonly onText: (line: string) => void;
  /** Hears each reply or prompt, which shows that the board reads its input. */
  readonly onReading: () => void;
  /** Hears every byte, as it is sent or received. */
  readonly onBytes?: (direction: "sent" | "received", bytes: string) => void;
}

interface Pending {
  /** Without one, any sign that the board is reading will do. */
  readonly tag: string | undefined;
  /** Whether the start of its reply was seen. */
  begun: boolean;
  settle(result: Reply | Error | undefined): void;
}

/** One board's open port. Its caller waits for each request to end before it makes the next. */
export class Connection {
  /** Whether it was given up for its silence, and did not close by itself. */
  gaveUp = false;
  private pending: Pending | undefined;
  private readonly outbox: Outbox;
  /** When the last byte of each unanswered request should have left, by its tag. */
  private readonly sentAt = new Map<string, number>();
  private lost: string | undefined;
  /** Whether the board's input line is known to be empty. */
  private clean = false;
  private timeouts = 0;
  private tail = "";

  private constructor(
    private readonly port: SerialPortStream,
    private readonly options: ConnectionOptions,
  ) {
    this.outbox = new Outbox(options.clock, (text) => {
      options.onBytes?.("sent", text);
      port.write(text, "latin1");
    });
    port.on(
      "data",
      lineReader({ line: (text) => this.read(text), flow: (stop) => this.outbox.flow(stop) }),
    );
    port.on("data", (chunk: Buffer) => this.glance(chunk.toString("latin1")));
    port.on("error", (error) => this.lose(error.message));
    port.on("close", () => this.lose("the port closed"));
  }

  static async open(address: PortAddress, options: ConnectionOptions): Promise<Connection> {
    return new Connection(await openPort(address, options.clock), options);
  }

  get isOpen(): boolean {
    return this.lost === undefined;
  }

  /** Sends raw text, expecting nothing. Gives the time for which the pace will hold it back. */
  type(text: string, pace: Pace): number {
    return this.isOpen ? this.outbox.send(text, pace) : 0;
  }

  /** Runs one line of JavaScript, and waits for nothing. It may come between a request and its reply. */
  tell(line: string, pace: Pace): void {
    this.type(`${this.clean ? "" : ERASE_LINE}${QUIETLY}${line}\n`, pace);
  }

  /** Runs one line of JavaScript, which must print a reply with the tag that it is given. */
  async request(line: (tag: string) => string, timeoutMs: number, pace: Pace): Promise<Reply> {
    const tag = this.options.nextTag();
    const text = `${this.clean ? "" : ERASE_LINE}${QUIETLY}${line(tag)}\n`;
    const heldMs = this.type(text, pace);
    this.sentAt.set(tag, this.options.clock.now() + heldMs + text.length * this.options.byteMs);
    return (await this.wait(tag, heldMs + timeoutMs)) as Reply;
  }

  /** Sends raw text, and waits for a sign that the board reads its input. */
  async nudge(text: string, timeoutMs: number, pace: Pace): Promise<void> {
    await this.wait(undefined, this.type(text, pace) + timeoutMs);
  }

  /** Gives up on a port that will not close, so that the process can still exit. */
  close(): Promise<void> {
    this.lose("the port closed");
    if (!this.port.isOpen) return Promise.resolve();
    return new Promise((resolve) => {
      const cancel = this.options.clock.after(CLOSE_MS, resolve);
      this.port.close(() => {
        cancel();
        resolve();
      });
    });
  }

  private wait(tag: string | undefined, timeoutMs: number): Promise<Reply | undefined> {
    const { clock, roundTrip } = this.options;
    return new Promise((resolve, reject) => {
      if (this.lost !== undefined) return reject(new SilenceError(this.lost));
      // The allowance is read late, since an earlier request's reply may raise it in the meantime.
      const expire = (waitedMs: number): void => {
        const ms = timeoutMs + roundTrip.allowanceMs;
        if (ms > waitedMs) cancel = clock.after(ms - waitedMs, () => expire(ms));
        else this.timeOut(ms);
      };
      let cancel = clock.after(timeoutMs, () => expire(timeoutMs));
      const settle: Pending["settle"] = (result) => {
        cancel();
        this.pending = undefined;
        this.clean = tag !== undefined && !(result instanceof Error);
        if (result instanceof Error) reject(result);
        else resolve(result);
      };
      this.pending = { tag, begun: false, settle };
    });
  }

  private timeOut(ms: number): void {
    const within = `within ${Math.round(ms)} ms`;
    let reason = `no reply ${within}`;
    if (this.outbox.stopped) reason = `the board sent XOFF, and no XON ${within}`;
    else if (this.pending?.begun) reason = "its reply was damaged or cut short on the way";
    else if (this.pending?.tag === undefined) reason += `; ${STUCK}`;
    // An XOFF may have been noise, or its XON lost, so the next request is sent regardless.
    this.outbox.clear();
    this.pending?.settle(new SilenceError(reason));
    this.gaveUp = ++this.timeouts === MOST_TIMEOUTS;
    if (this.gaveUp) this.lose("the port has stopped answering");
  }

  /** A prompt, or a reply that is cut short, ends no line. */
  private glance(bytes: string): void {
    const { pending } = this;
    this.options.onBytes?.("received", bytes);
    this.tail = this.tail.slice(-TAIL_BYTES) + bytes;
    if (pending?.tag && this.tail.includes(`~${pending.tag} `)) pending.begun = true;
    if (PROMPT.test(bytes)) this.noteReading();
  }

  private read(line: string): void {
    const reply = parseReply(line);
    if (reply === undefined || reply === "damaged") this.options.onText(line);
    else this.take(reply, line.length);
  }

  private take(reply: Reply, bytes: number): void {
    const { clock, roundTrip, byteMs } = this.options;
    const sentAt = this.sentAt.get(reply.tag);
    if (sentAt === undefined) return;
    roundTrip.note(clock.now() - sentAt - bytes * byteMs);
    this.sentAt.delete(reply.tag);
    this.timeouts = 0;
    this.noteReading();
    if (reply.tag !== this.pending?.tag) return;
    // Replies come in order, so no earlier one will follow.
    this.sentAt.clear();
    this.pending.settle(reply);
  }

  private noteReading(): void {
    this.options.onReading();
    if (this.pending?.tag === undefined) this.pending?.settle(undefined);
  }

  private lose(reason: string): void {
    this.lost ??= reason;
    this.outbox.clear();
    this.pending?.settle(new SilenceError(this.lost));
  }
}
