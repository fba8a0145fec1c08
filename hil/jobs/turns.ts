import type { Session } from "../session.ts";

/**
 * Runs a program's calls on a rig one after another. Boards on the wall clock would forget their faults
 * while the program does something else, so their leases are renewed between its calls.
 */
export class Turns {
  private idle: Promise<unknown> = Promise.resolve();
  private stopRenewing: (() => void) | undefined;

  constructor(
    private readonly session: Session,
    private readonly closing: AbortSignal,
  ) {}

  take<T>(job: () => Promise<T>): Promise<T> {
    const result = this.idle.then(() => {
      this.stopRenewing?.();
      this.closing.throwIfAborted();
      return this.session.blaming(job).finally(() => this.keepLeases());
    });
    this.idle = result.catch(() => undefined);
    return result;
  }

  /** Resolves once the last call is over. */
  async end(): Promise<void> {
    await this.idle;
    this.stopRenewing?.();
  }

  private keepLeases(): void {
    const { bench, leases } = this.session;
    if (bench.can.repeat || !leases.needed) return;
    void leases.keepDuring(
      () =>
        new Promise<void>((resolve) => {
          this.stopRenewing = resolve;
        }),
    );
  }
}
