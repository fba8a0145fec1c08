import { type AppProgram, wavesToSettle } from "../src/apps/program.ts";
import { InputError, RigError } from "../src/errors.ts";
import type { Builds } from "../src/trace/builds.ts";
import { electionPeriods } from "../src/trace/progress.ts";
import type { BoardConsole } from "./console/board-console.ts";
import { Injector } from "./faults/injector.ts";
import { periodFor, planBuild } from "./flash/build-plan.ts";
import { type FlashOptions, type FlashResult, flashAll } from "./flash/flash.ts";
import { flashedPeriod } from "./flash/flashed-period.ts";
import { cyclePower } from "./flash/restart.ts";
import { attach, otherApps } from "./observe/attach.ts";
import { AppError, appTrouble } from "./observe/blame.ts";
import { failIfAny, POLL_MS, Watcher } from "./observe/watcher.ts";
import { periodOf, withPeriods } from "./rig/rig.ts";

export interface StartOptions extends FlashOptions {
  /** If false no board is changed, and each must already run any build that is named. */
  readonly flash?: boolean;
}

/** One run on one rig: it starts the boards, lets them be watched and harmed, and tidies up. */
export class Session extends Watcher {
  readonly inject: Injector = new Injector(this);
  /** The app that the boards run, if the host has its code too. */
  program: AppProgram | undefined;
  /** Whether this run has flashed the boards. */
  flashed = false;
  /** The rig as it was described, by which boards are flashed. */
  private readonly described = this.bench.rig;
  /** The latest error whose cause has been looked for. */
  private examined: RigError | undefined;

  get consoles(): BoardConsole[] {
    return this.boards.map((board) => board.console);
  }

  /** Several times what recovery from any fault should take on this rig. */
  get patienceMs(): number {
    const { rig } = this.bench;
    const { app } = this.boards[0];
    const waves = app ? wavesToSettle(app) : 0;
    // Traced boards wait for the host to take their records, which a slow link makes it late to do.
    const tracedMs = Math.max(periodOf(rig), POLL_MS / 4) + this.leases.roundTripMs / 4;
    const periodMs = this.tracing ? tracedMs : periodOf(rig);
    return periodMs * (electionPeriods(rig.boards.length) + 12 * waves * (rig.boards.length + 1));
  }

  async flash(options: FlashOptions): Promise<FlashResult[]> {
    const { bench, consoles, signal, described } = this;
    const { periodMs } = planBuild(described, options);
    this.retime(
      withPeriods(
        described,
        consoles.map(() => periodMs),
      ),
    );
    this.flashed = true;
    for (const board of this.boards) {
      board.boot = undefined;
      board.history.appHeldMs = 0;
    }
    for (let retries = bench.flashRetries ?? 0; ; retries--) {
      const onStart = (): void => this.disturbed();
      const results = await flashAll(described, consoles, {
        ...options,
        signal,
        onStart,
        site: this.site,
      });
      const failed = consoles.filter(({ index }) => !results[index].ok);
      if (failed.length === 0 || retries === 0) return results;
      for (const console of failed) await cyclePower(bench, console);
    }
  }

  /** Each board's build, by the board's name. */
  get builds(): Builds {
    return Object.fromEntries(this.boards.map(({ name, build }) => [name, build]));
  }

  /** Flashes the boards if they are blank or a bundle, app or kernel is named, and makes sure that all run slopenet. */
  async start(options: StartOptions = {}): Promise<void> {
    const { blank, backend } = this.bench;
    const { flash = true, firmware, app, kernel } = options;
    if (blank && !flash) {
      throw new InputError(
        `The ${backend} backend's boards start blank, so they must be flashed. Give a rig file, or leave out --no-flash.`,
      );
    }
    // Even where nothing is flashed, a build that the boards cannot run is the user's mistake.
    planBuild(this.described, options);
    this.program = app;
    await this.blaming(async () => {
      const flashing = flash && (blank || firmware !== undefined || app || kernel);
      if (flashing) {
        failIfAny(
          (await this.flash(options)).flatMap(({ name, error }) =>
            error ? [`board ${name}: ${error}`] : [],
          ),
        );
        this.justStarted = blank;
      }
      failIfAny((await Promise.all(this.boards.map((board) => attach(board, options)))).flat());
      if (!flashing) await this.learnPeriods(options.periodMs);
    });
    failIfAny(otherApps(this.boards, app));
  }

  /** Boards keep the T that they were flashed with, and are judged by it. */
  private async learnPeriods(asked: number | undefined): Promise<void> {
    const wanted = periodFor(this.described, this.boards, asked);
    const found = await Promise.all(this.consoles.map(flashedPeriod));
    const periods = found.map((period) => period ?? wanted);
    this.retime(withPeriods(this.described, periods));
    const distinct = [...new Set(periods)];
    if (distinct.every((period) => period === wanted)) return;
    const mixed = distinct.length > 1 ? ", but they must all have the same" : "";
    const option = asked === undefined ? "" : ` --period ${asked}`;
    this.onWarning?.(
      `boards were flashed with T = ${distinct.join(" or ")} ms${mixed}, and this rig's T is ${wanted} ms. \`slopenet flash${option}\` changes it.`,
    );
  }

  /** Runs a job. If a board stops it and the app is the likely cause, the error becomes an AppError. */
  async blaming<T>(job: () => Promise<T>): Promise<T> {
    try {
      return await job();
    } catch (error) {
      if (!(error instanceof RigError) || error === this.examined || this.signal?.aborted)
        throw error;
      const lines = await appTrouble(this.bench, this.boards, this.program, this.signal);
      this.examined = lines.length > 0 ? new AppError(lines.join("\n")) : error;
      throw this.examined;
    }
  }

  /** Leaves no board faulted, even after an interruption. */
  async close(): Promise<void> {
    this.signal = this.tracing = this.onPicture = undefined;
    try {
      // Boards that the backend started end with it.
      if (this.bench.blank) return;
      for (const { conditions } of this.boards) conditions.traced = conditions.paused = false;
      await this.inject.restore();
      await Promise.all(this.boards.map((board) => board.hooks && board.renew()));
    } finally {
      await Promise.all(this.boards.map((board) => board.console.close()));
      await this.bench.close();
    }
  }
}
