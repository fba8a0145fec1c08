import { RigError } from "../../src/errors.ts";
import { duration } from "../../src/text.ts";
import type { Conditions } from "../agent/conditions.ts";
import type { Clock } from "../clock.ts";
import { PERIOD_MS, roundPeriod } from "../rig/kernels.ts";
import type { RunningBoard } from "./running-board.ts";

const RENEWALS_A_LEASE = 4;
/** The most round trips that can come between two renewals. */
const TRIPS_A_LEASE = 3;
/** Over the links a round trip is that of the longest request, and a renewal is short. */
const LINK_TRIPS_A_LEASE = 2;

function needsLease({ input, ports, ...modes }: Conditions): boolean {
  return input !== undefined || [modes, ...ports].flatMap(Object.values).some(Boolean);
}

/**
 * A board forgets its faults, and stops recording, when its lease runs out. Each poll renews it. This
 * renews the leases while the host is too busy with one board to poll.
 */
export class Leases {
  private renewedAt = 0;
  private readonly renewing = new Set<RunningBoard>();

  constructor(
    private readonly boards: readonly RunningBoard[],
    /** The shortest T of any board. */
    public periodMs: number,
    private readonly clock: Clock,
  ) {}

  /** How long the shortest lasts. */
  get ms(): number {
    return Math.min(...this.boards.map((board) => this.msOf(board)));
  }

  msOf({ agent: { limits } }: RunningBoard): number {
    return limits.leaseMs ?? this.periodMs * limits.leasePeriods;
  }

  /** The longest round trip, which is 0 if every board has a prompt console. */
  get roundTripMs(): number {
    return Math.max(...this.boards.map(({ agent }) => agent.roundTripMs));
  }

  /** The longest round trip over the links, which is 0 if every board has a cable. */
  get linkTripMs(): number {
    return Math.max(0, ...this.linked.map(({ agent }) => agent.roundTripMs));
  }

  /** Why the leases cannot be renewed in time, if that is so. A poll waits for the slowest console. */
  get tooShort(): string | undefined {
    const far = this.linked.find(
      (board) => board.agent.roundTripMs * LINK_TRIPS_A_LEASE > this.msOf(board),
    );
    if (far)
      return `a request to board ${far.name} takes ${duration(far.agent.roundTripMs)} over the links, too long to keep renewing a lease that ends after ${duration(this.msOf(far))}. Give the rig another cable`;
    const { ms } = this;
    const roundTripMs = Math.max(...this.cabled.map(({ agent }) => agent.roundTripMs));
    const neededMs = roundTripMs * TRIPS_A_LEASE;
    if (neededMs <= ms) return undefined;
    const slowest = this.cabled.find(({ agent }) => agent.roundTripMs === roundTripMs);
    // With a tenth to spare, since the next run will measure it anew.
    const periodMs = roundPeriod((1.1 * this.periodMs * neededMs) / ms);
    const orPeriod = periodMs > PERIOD_MS.most ? "" : `, or flash again with --period ${periodMs}`;
    return `board ${slowest?.name}'s console has a round trip of ${duration(roundTripMs)}, too long to keep renewing a lease that ends after ${duration(ms)}. Use a faster link${orPeriod}`;
  }

  /** Whether any board holds conditions that it would forget. */
  get needed(): boolean {
    return this.boards.some(({ conditions }) => needsLease(conditions));
  }

  /** Throws if the boards hold conditions, and a link has become too slow to keep them up. */
  requireKept(): void {
    const { tooShort } = this;
    if (tooShort && this.needed) throw new RigError(tooShort);
  }

  /** For a job that waits on a board that may not answer for seconds. */
  keepDuring<T>(job: () => Promise<T>): Promise<T> {
    return this.repeat(this.renewalMs, () => this.renew(), job);
  }

  /** For any job that waits on a console. Over a slow link, a few requests can outlast a lease. */
  keepIfSlow<T>(job: () => Promise<T>): Promise<T> {
    if (this.roundTripMs === 0) return job();
    const renewDue = (): void => this.renew(this.boards.filter((board) => this.isDue(board)));
    const done = this.repeat(this.renewalMs / 2, renewDue, job);
    renewDue();
    return done;
  }

  /** For before a board boots, since no renewal goes over the links meanwhile. */
  async renewOverLinks(): Promise<void> {
    const due = this.linked.filter((board) => this.isDue(board));
    if (due.length > 0) await this.keepIfSlow(() => Promise.all(due.map((board) => board.renew())));
  }

  /** For a job of many requests, to call between them. `now` is on the clock of `noteRenewed`. */
  renewIfDue(now: number): void {
    if (now - this.renewedAt < this.renewalMs) return;
    this.noteRenewed(now);
    this.renew();
  }

  noteRenewed(now: number): void {
    this.renewedAt = now;
  }

  private get linked(): RunningBoard[] {
    return this.boards.filter(({ overLinks }) => overLinks);
  }

  private get cabled(): RunningBoard[] {
    return this.boards.filter(({ overLinks }) => !overLinks);
  }

  private isDue(board: RunningBoard): boolean {
    const sinceMs = this.clock.now() - board.toldAt;
    const everyMs = board.overLinks ? this.msOf(board) / RENEWALS_A_LEASE : this.renewalMs;
    return needsLease(board.conditions) && sinceMs >= everyMs;
  }

  private get renewalMs(): number {
    return this.ms / RENEWALS_A_LEASE;
  }

  private repeat<T>(everyMs: number, act: () => void, job: () => Promise<T>): Promise<T> {
    const later = (): (() => void) =>
      this.clock.after(everyMs, () => {
        act();
        cancel = later();
      });
    let cancel = later();
    return job().finally(() => cancel());
  }

  private renew(boards: readonly RunningBoard[] = this.boards): void {
    const mayLackRelay = this.boards.some(({ booting }) => booting);
    for (const board of boards) {
      if (board.overLinks && (mayLackRelay || !this.isDue(board))) continue;
      // On a slow link, renewals would otherwise be asked for faster than they are made.
      if (this.renewing.has(board)) continue;
      this.renewing.add(board);
      void board.renew().finally(() => this.renewing.delete(board));
    }
  }
}
