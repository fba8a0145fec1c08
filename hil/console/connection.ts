import type { SerialPortStream } from "@serialport/stream";
import { RigError } from "../../src/errors.ts";
import type { PortAddress } from "../backends/bench.ts";
import type { Clock } from "../clock.ts";
import { lineReader } from "./line-reader.ts";
import { openPort } from "./open-port.ts";
import { parseReply, type Reply } from "./reply.ts";

/** Begins a line that Espruino should run without echoing it or its value. */
const QUIETLY = "\x10";
/** Erases a half-typed line. Unlike Ctrl-C it keeps its place in the stream, and interrupts no code. */
const ERASE_LINE = "\x1b[2H";
const CLOSE_MS = 1000;
/** An unplugged port may go on claiming to be open, so one that misses this many replies is given up. */
const MOST_TIMEOUTS = 4;

/** A request got no reply in time, or its port went away. What the board did is unknown. */
export class SilenceError extends RigError {}

export interface ConnectionOptions {
  readonly clock: Clock;
  /** A tag that no earlier request to this board has had. */
  readonly nextTag: () => string;
  /** Hears each line that is no reply. */
  readonly onText: (line: string) => void;
  /** Hears every byte, as it is sent or received. */
  readonly onBytes?: (direction: "sent" | "received", bytes: string) => void;
}

interface Pending {
  readonly tag: string;
  settle(result: Reply | Error): void;
}

/** One board's console: one request at a time, each with a deadline. */
export class Connection {
  private pending: Pending | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  /** Set from XOFF to XON: what is waiting to be sent. */
  private heldBack: string | undefined;
  private lost: string | undefined;
  /** Whether the board's input line is known to be empty. */
  private clean = false;
  private timeouts = 0;

  private constructor(
    private readonly port: SerialPortStream,
    private readonly options: ConnectionOptions,
  ) {
    port.on(
      "data",
      lineReader({ line: (text) => this.read(text), flow: (stop) => this.flow(stop) }),
    );
    port.on("data", (chunk: Buffer) => options.onBytes?.("received", chunk.toString("latin1")));
    port.on("error", (error) => this.lose(error.message));
    port.on("close", () => this.lose("the port closed"));
  }

  static async open(address: PortAddress, options: ConnectionOptions): Promise<Connection> {
    return new Connection(await openPort(address, options.clock), options);
  }

  get isOpen(): boolean {
    return this.lost === undefined;
  }

  /** Sends raw text, expecting nothing. */
  type(text: string): void {
    if (this.heldBack !== undefined) this.heldBack += text;
    else if (this.isOpen) {
      this.options.onBytes?.("sent", text);
      this.port.write(text, "latin1");
    }
  }

  /** Runs one line of JavaScript, which must print a reply with the tag that it is given. */
  request(line: (tag: string) => string, timeoutMs: number): Promise<Reply> {
    const reply = this.queue.then(() => this.exchange(line, timeoutMs));
    this.queue = reply.catch(() => undefined);
    return reply;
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

  private exchange(line: (tag: string) => string, timeoutMs: number): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.lost !== undefined) return reject(new SilenceError(this.lost));
      const tag = this.options.nextTag();
      const cancel = this.options.clock.after(timeoutMs, () => settle(this.timedOut(timeoutMs)));
      const settle = (result: Reply | Error): void => {
        cancel();
        this.pending = undefined;
        this.clean = !(result instanceof Error);
        this.timeouts = this.clean ? 0 : this.timeouts + 1;
        if (this.timeouts === MOST_TIMEOUTS) this.lose("the port has stopped answering");
        if (result instanceof Error) reject(result);
        else resolve(result);
      };
      this.pending = { tag, settle };
      this.type(`${this.clean ? "" : ERASE_LINE}${QUIETLY}${line(tag)}\n`);
    });
  }

  private timedOut(ms: number): SilenceError {
    if (this.heldBack === undefined)
      return new SilenceError(`no reply within ${Math.round(ms)} ms`);
    // The XOFF may have been noise, or its XON lost, so the next request is sent regardless.
    this.heldBack = undefined;
    return new SilenceError(`the board sent XOFF, and no XON within ${Math.round(ms)} ms`);
  }

  private read(line: string): void {
    const reply = parseReply(line);
    if (reply === undefined || reply === "damaged") this.options.onText(line);
    else if (reply.tag === this.pending?.tag) this.pending.settle(reply);
  }

  private flow(stopped: boolean): void {
    const waiting = this.heldBack ?? "";
    this.heldBack = stopped ? waiting : undefined;
    if (!stopped && waiting) this.type(waiting);
  }

  private lose(reason: string): void {
    this.lost ??= reason;
    this.pending?.settle(new SilenceError(this.lost));
  }
}
