import type { TraceHeader } from "./format.ts";

export interface End {
  readonly board: number;
  readonly port: number;
}

/** The link's dead time. Turns have been seen to settle within 10 T of any fault. */
const SETTLING_PERIODS = 16;

/** A trace's wires, and until when a stale view is to be expected on each. */
export class Wiring {
  private readonly ends: (End | undefined)[][];
  private readonly unsettledUntil: number[][];
  private readonly settlingMs: number;
  private delayMs = 0;

  constructor(header: TraceHeader) {
    this.ends = header.boards.map(() => []);
    for (const [a, p, b, q] of header.wires) {
      this.ends[a][p] = { board: b, port: q };
      this.ends[b][q] = { board: a, port: p };
    }
    this.unsettledUntil = header.boards.map(({ ports }) =>
      Array(ports).fill(Number.NEGATIVE_INFINITY),
    );
    this.settlingMs = SETTLING_PERIODS * header.periodMs;
  }

  farEnd(board: number, port: number): End | undefined {
    return this.ends[board][port];
  }

  /** Frames sent before a disturbance may arrive this much later, in each direction. */
  setDelay(ms: number): void {
    this.delayMs = ms;
  }

  disturbPort(board: number, port: number, t: number): void {
    const until = t + this.settlingMs + 2 * this.delayMs;
    const far = this.ends[board][port];
    this.unsettledUntil[board][port] = Math.max(this.unsettledUntil[board][port], until);
    if (far) this.unsettledUntil[far.board][far.port] = this.unsettledUntil[board][port];
  }

  disturbBoard(board: number, t: number): void {
    for (const port of this.unsettledUntil[board].keys()) this.disturbPort(board, port, t);
  }

  isUnsettled(board: number, port: number, t: number): boolean {
    return t <= this.unsettledUntil[board][port];
  }
}
