import { z } from "zod";
import { RigError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";
import type { Bench } from "../backends/bench.ts";
import { type Clock, sleep } from "../clock.ts";
import type { RigBoard } from "../rig/rig.ts";
import { Connection, type ConnectionOptions, SilenceError } from "./connection.ts";
import type { Reply } from "./reply.ts";

const TRIES = 3;
const LINES_KEPT = 20;
/** Espruino acts on Ctrl-C within two system ticks. */
const INTERRUPT_MS = 500;

/** JavaScript for a byte string. Base64 keeps quotes, and the bytes that the console acts on, out of the line. */
export function literal(bytes: string): string {
  return `atob("${Buffer.from(bytes, "latin1").toString("base64")}")`;
}

/** A board's console for a whole run, across the reconnections that power cuts and resets bring. */
export class BoardConsole {
  readonly board: RigBoard;
  readonly clock: Clock;
  /** The latest lines that were not replies, for error messages. */
  readonly recentText: string[] = [];
  onText: ((line: string) => void) | undefined;
  onBytes: ConnectionOptions["onBytes"];
  private connection: Promise<Connection> | undefined;
  private requests = 0;
  private closed = false;

  constructor(
    private readonly bench: Bench,
    readonly index: number,
  ) {
    this.board = bench.rig.boards[index];
    this.clock = bench.clock;
  }

  /** How long to wait for a reply that involves `bytes` on the console. */
  patience(bytes: number): number {
    return 1000 + (bytes * 10_000) / (this.board.profile.console.baud ?? 115200);
  }

  async request(
    line: (tag: string) => string,
    timeoutMs: number = this.patience(200),
  ): Promise<Reply> {
    return (await this.connect()).request(line, timeoutMs);
  }

  /**
   * The value of an expression, which needs no firmware on the board. It is asked again after
   * silence, so it must be harmless to repeat.
   */
  async evaluate<T>(expression: string, schema: z.ZodType<T>, timeoutMs?: number): Promise<T> {
    const line = (tag: string): string =>
      `(function(_){try{_=[1,${expression}]}catch(e){_=[0,""+e]}` +
      `_="${tag} 0 "+btoa(JSON.stringify(_));print("~"+_+" "+E.CRC32(_))})()`;
    for (let attempt = 1; ; attempt++) {
      try {
        const { payload } = await this.request(
          line,
          timeoutMs ?? this.patience(expression.length + 1000),
        );
        return decodeValue(payload, schema);
      } catch (error) {
        if (!(error instanceof SilenceError) || attempt === TRIES) throw error;
      }
    }
  }

  /** Stops code that never returns. In a timer, the first Ctrl-C only enters the debugger. */
  async interrupt(): Promise<void> {
    for (let press = 0; press < 2; press++) {
      // On an empty line, two of them would end the Linux interpreter.
      (await this.connect()).type(" \x03");
      await sleep(this.clock, INTERRUPT_MS);
    }
  }

  async disconnect(): Promise<void> {
    const connection = await this.connection?.catch(() => undefined);
    await connection?.close();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.disconnect();
  }

  /** Chained, so that two callers never open the port twice. */
  private connect(): Promise<Connection> {
    const previous = this.connection?.catch(() => undefined) ?? Promise.resolve(undefined);
    this.connection = previous.then(async (connection) => {
      if (connection?.isOpen) return connection;
      await connection?.close();
      if (this.closed) throw new SilenceError("the port closed");
      return Connection.open(await this.bench.locate(this.index), {
        clock: this.clock,
        nextTag: () => `${this.bench.runId}${(this.requests++).toString(36)}`,
        onText: (line) => this.hear(line),
        onBytes: (direction, bytes) => this.onBytes?.(direction, bytes),
      });
    });
    return this.connection;
  }

  private hear(line: string): void {
    const text = printable(line.replaceAll("\r\x1b[J", "").replace(/^>+/, "").trim());
    if (!text) return;
    if (this.recentText.push(text) > LINES_KEPT) this.recentText.shift();
    this.onText?.(text);
  }
}

function decodeValue<T>(payload: string, schema: z.ZodType<T>): T {
  const text = Buffer.from(payload, "base64").toString("latin1");
  let outcome: unknown[];
  try {
    outcome = z.array(z.unknown()).parse(JSON.parse(text));
  } catch {
    throw new RigError(`unexpected answer: ${printable(text)}`);
  }
  if (!outcome[0]) throw new RigError(`the board threw ${printable(String(outcome[1]))}`);
  const value = schema.safeParse(outcome[1]);
  if (!value.success) throw new RigError(`unexpected answer: ${printable(text)}`);
  return value.data;
}
