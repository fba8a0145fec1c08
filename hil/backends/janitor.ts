import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { messageOf, RigError } from "../../src/errors.ts";

/** Each line replaces the list of process ids. Input ends when this process does, even by SIGKILL. */
const SCRIPT = `trap '' HUP INT TERM
while read -r line; do pids=$line; done
[ -z "$pids" ] || { kill -KILL $pids; sleep 0.2; }
rm -rf -- "$1"`;

/** A temporary folder and a set of child processes, which a shell clears away however the run ends. */
export class Janitor {
  readonly folder: string;
  private readonly pids = new Set<number>();
  private readonly orders: Writable;
  private readonly finished: Promise<unknown>;

  constructor() {
    try {
      this.folder = mkdtempSync(join(tmpdir(), "slopenet-espruino-"));
    } catch (error) {
      throw new RigError(`Cannot make a temporary folder: ${messageOf(error)}`);
    }
    // Detached, so that a signal to our process group does not take it along.
    const shell = spawn("/bin/sh", ["-c", SCRIPT, "slopenet-janitor", this.folder], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.orders = shell.stdin.on("error", () => {});
    this.finished = new Promise((resolve) => shell.on("exit", resolve).on("error", resolve));
  }

  watch(child: ChildProcess): void {
    const { pid } = child;
    if (pid === undefined) return;
    const tell = (): boolean => this.orders.write(`${[...this.pids].join(" ")}\n`);
    this.pids.add(pid);
    tell();
    child.on("exit", () => this.pids.delete(pid) && tell());
  }

  async close(): Promise<void> {
    this.orders.end();
    await this.finished;
  }
}
