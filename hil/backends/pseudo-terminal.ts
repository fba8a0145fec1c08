import { execFileSync } from "node:child_process";
import { closeSync, readSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import { Duplex } from "node:stream";
import { ReadStream } from "node:tty";
import { messageOf, RigError } from "../../src/errors.ts";

const RETRY_MS = 10;

interface Addon {
  /** Both descriptors are non-blocking. */
  open(columns: number, rows: number): { master: number; slave: number; pty: string };
}

/** The package's own `open` reads from the slave, which takes bytes from whoever opens its path. */
function loadAddon(): Addon {
  if (process.platform === "win32") {
    throw new RigError(
      "Pseudo-terminals need a POSIX system, such as Linux, macOS or WSL. The virtual backend and `slopenet serve --tcp` do not.",
    );
  }
  try {
    const load = createRequire(import.meta.url);
    return load("@lydell/node-pty/requireBinary.js").requireBinary("pty.node");
  } catch (error) {
    const [reason] = messageOf(error).split("\n");
    throw new RigError(
      `Pseudo-terminals need the optional package @lydell/node-pty. Install without --omit=optional. (${reason})`,
    );
  }
}

/** The count of bytes that a non-blocking call moved. */
function unlessBusy(move: () => number): number {
  try {
    return move();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return 0;
    throw error;
  }
}

/** The far end of a raw serial device. Programs may open and close `path` any number of times. */
export class PseudoTerminal extends Duplex {
  readonly path: string;
  private readonly master: number;
  /** Held open, or the master would fail whenever no program had the device. */
  private readonly slave: number;
  private readonly reader: ReadStream;
  private retry: NodeJS.Timeout | undefined;

  constructor() {
    super();
    const addon = loadAddon();
    try {
      ({ master: this.master, slave: this.slave, pty: this.path } = addon.open(80, 24));
      // Until a program sets it up, a new terminal would echo all that it is sent.
      execFileSync("stty", [process.platform === "linux" ? "-F" : "-f", this.path, "raw", "-echo"]);
    } catch (error) {
      throw new RigError(`Cannot make a pseudo-terminal: ${messageOf(error)}`);
    }
    this.reader = new ReadStream(this.master)
      .on("data", (chunk) => this.push(chunk) || this.reader.pause())
      .on("error", () => this.destroy());
  }

  /** Drops what was written here and has not been read from the device. */
  discardUnread(): void {
    const scratch = Buffer.alloc(4096);
    while (unlessBusy(() => readSync(this.slave, scratch)) > 0);
  }

  override _read(): void {
    this.reader.resume();
  }

  /** Not through `reader`: Node writes to a master synchronously, and would hang on a full one. */
  override _write(chunk: Buffer, encoding: BufferEncoding, done: (error?: Error) => void): void {
    const rest = chunk.subarray(unlessBusy(() => writeSync(this.master, chunk)));
    if (rest.length === 0) done();
    else this.retry = setTimeout(() => this._write(rest, encoding, done), RETRY_MS);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.retry);
    this.reader.destroy();
    closeSync(this.slave);
    done(error);
  }
}
