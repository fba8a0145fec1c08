/** The ways in which the host can harm running boards. All but switched power go through their agents. */

import type { WireEnd } from "../../src/model/wiring.ts";
import type { MemoryWrite } from "../agent/agent.ts";
import { type Damage, UNDAMAGED } from "../agent/conditions.ts";
import type { RunningBoard } from "../observe/running-board.ts";
import type { WatchedRig } from "../observe/watched-rig.ts";
import { farEnds, periodOf } from "../rig/rig.ts";
import { together } from "../together.ts";
import { reboot, setPower, setPowers } from "./power.ts";
import { hooked, requireApp, requireLeases, Unsupported } from "./unsupported.ts";

/** Each method marks the moment as the last fault, and tells any trace. */
export class Injector {
  private driven: { readonly board: number; readonly pin: string }[] = [];

  constructor(private readonly watched: WatchedRig) {}

  edit(board: number, writes: readonly MemoryWrite[]): Promise<void> {
    return this.tamper(board, writes, "memory edited");
  }

  /** Overwrites all of a board's memory with noise drawn from `seed`. */
  scramble(board: number, seed: number): Promise<void> {
    return this.tamper(board, [{ type: "scramble", seed }], "memory scrambled");
  }

  /**
   * Edits several boards as if at one instant: they pause until each has heard its neighbours' new states.
   *
   * @param last written to each as it goes on, for memory that changes even in a pause
   */
  async plant(
    edits: ReadonlyMap<number, readonly MemoryWrite[]>,
    last?: readonly MemoryWrite[],
  ): Promise<void> {
    const boards = [...edits.keys()].map((board) => this.hooked(board));
    requireLeases(this.watched);
    const paused = boards.map(({ conditions }) => conditions.paused);
    try {
      for (const { conditions } of boards) conditions.paused = true;
      await this.renew(boards);
      await together([...edits].map(([board, each]) => this.edit(board, each)));
      await this.watched.watch(4 * periodOf(this.watched.bench.rig));
    } finally {
      for (const [index, { conditions }] of boards.entries()) conditions.paused = paused[index];
    }
    this.watched.disturbed();
    await (last ? together(boards.map(({ index }) => this.edit(index, last))) : this.renew(boards));
  }

  /** A frozen board keeps its memory, and neither hears nor sends. */
  setFrozen(board: number, frozen: boolean): Promise<void> {
    return this.impose([board], frozen ? "frozen" : "thawed", frozen, () => {
      const target = this.hooked(board);
      if (target.power === "on") target.conditions.frozen = frozen;
    });
  }

  /** The board sits on its turns for `ms` before each activation. */
  setSlow(board: number, ms: number): Promise<void> {
    return this.impose([board], ms ? `slowed by ${ms} ms` : "at full speed", ms > 0, () => {
      this.hooked(board).conditions.slowMs = Math.round(ms);
    });
  }

  /** Gives the board's app this input, or its own again. */
  setInput(board: number, input: number | undefined): Promise<void> {
    return this.impose([board], `input ${input ?? "released"}`, input !== undefined, () => {
      const target = this.hooked(board);
      requireApp(target);
      target.conditions.input = input;
    });
  }

  /** Holds a pin at this level from outside the board, or lets go of it. */
  setPin(board: number, pin: string, level: number | undefined): void {
    const { bench } = this.watched;
    const pins = bench.pins?.(board);
    if (!pins) throw new Unsupported(`the ${bench.backend} backend cannot drive a pin`);
    pins.drive(pin, level);
    this.driven = this.driven.filter((each) => each.board !== board || each.pin !== pin);
    if (level !== undefined) this.driven.push({ board, pin });
    this.watched.disturbed({ boards: [board], text: `pin ${pin} ${level ?? "released"}` });
  }

  /** Changes what happens to the frames that leave by these ends. */
  setDamage(ends: readonly WireEnd[], damage: Partial<Damage>): Promise<void> {
    const far = farEnds(this.watched.bench.rig);
    const boards = ends.flatMap(({ board, port }) => [board, far[board][port]?.board ?? board]);
    const text = Object.entries(damage)
      .filter(([, value]) => value)
      .map((entry) => entry.join(" "));
    return this.impose(
      [...new Set(boards)],
      text.length > 0 ? `wire ${text.join(", ")}` : "wire healed",
      text.length > 0,
      () => {
        const senders = ends.map(({ board }) => this.hooked(board).conditions.ports);
        for (const [index, { port }] of ends.entries())
          senders[index][port] = { ...senders[index][port], ...damage };
      },
    );
  }

  reboot(board: number, noise: string): Promise<void> {
    return reboot(this.watched, this.watched.boards[board], noise);
  }

  setPower(board: number, on: boolean): Promise<string> {
    return setPower(this.watched, this.watched.boards[board], on);
  }

  setPowers(boards: readonly number[], on: boolean): Promise<string[]> {
    return setPowers(
      this.watched,
      boards.map((board) => this.watched.boards[board]),
      on,
    );
  }

  /** Undoes every lasting fault. It goes on past a board that fails, and then throws for it. */
  async restore(): Promise<void> {
    const { boards } = this.watched;
    for (const { board, pin } of this.driven) this.setPin(board, pin, undefined);
    const off = [...boards.keys()].filter((index) => boards[index].power !== "on");
    const mend = async ({ conditions, index }: RunningBoard): Promise<void> => {
      if (conditions.ports.some((port) => Object.values(port).some(Boolean))) {
        const ends = conditions.ports.map((_, port) => ({ board: index, port }));
        await this.setDamage(ends, UNDAMAGED);
      }
      if (conditions.input !== undefined) await this.setInput(index, undefined);
      if (conditions.slowMs) await this.setSlow(index, 0);
      if (conditions.frozen && !off.includes(index)) await this.setFrozen(index, false);
    };
    try {
      await together(boards.map(mend));
    } finally {
      await this.setPowers(off, true);
    }
  }

  private hooked(board: number): RunningBoard {
    return hooked(this.watched.boards[board]);
  }

  private async renew(boards: readonly RunningBoard[]): Promise<void> {
    await this.watched.leases.keepIfSlow(() => together(boards.map((board) => board.renew())));
  }

  private async tamper(index: number, writes: readonly MemoryWrite[], text: string): Promise<void> {
    const board = this.hooked(index);
    if (board.power !== "on") return;
    await this.watched.tracing?.drain(index);
    this.watched.disturbed({ boards: [index], text, wrote: true });
    await this.watched.leases.keepIfSlow(() => board.command({ type: "write", writes }));
  }

  /** @param lasting whether the change needs a lease, as one that ends a fault does not */
  private async impose(
    boards: readonly number[],
    text: string,
    lasting: boolean,
    change: () => void,
  ): Promise<void> {
    if (lasting) requireLeases(this.watched);
    change();
    this.watched.disturbed({ boards, text });
    await this.renew(boards.map((board) => this.watched.boards[board]));
  }
}
