/** Holds the ports that a board counted as links to the wires that the host left it. */

import type { WireEnd, Wiring } from "../model/wiring.ts";
import { describeWire } from "./divergence.ts";
import type { Excuses } from "./excuses.ts";
import type { BoardEvent, EventOf, TraceHeader } from "./format.ts";
import type { Finding } from "./report.ts";

export class LinkChecker {
  /** Views that a sound wire between two boards under way did not carry, with an excuse. */
  missing = 0;
  private readonly latest: (BoardEvent | undefined)[] = [];

  constructor(
    private readonly header: TraceHeader,
    private readonly wiring: Wiring,
    private readonly excuses: Excuses,
  ) {}

  /** Takes each board's records in their own order, as soon as they come. */
  take(event: BoardEvent): Finding | undefined {
    let findings: (Finding | undefined)[] = [];
    if (event.type === "step")
      findings = event.read.map((_, port) => this.checkPort(event, { board: event.board, port }));
    else this.excuses.upsetBoard(event.board, event.t);
    this.latest[event.board] = event;
    return findings.find(Boolean);
  }

  private checkPort({ read, rewired, t }: EventOf<"step">, end: WireEnd): Finding | undefined {
    const far = this.wiring[end.board][end.port];
    const state = this.excuses.stateOf(end);
    const linked = read[end.port] !== null;
    // A board acts without regard to a port that is not a link, whatever the far end thinks of it.
    const amiss = state === "dead" ? linked : !linked || this.isSwitching(far);
    // The port came or went at some time since the board's last record, which may be long ago.
    // Records that came in different replies are dated apart, so the last may even seem the later.
    const since = amiss ? t : Math.min(t, this.latest[end.board]?.t ?? 0);
    if (!amiss && !rewired.includes(end.port)) return undefined;
    if (this.excuses.upsetPort(end, since, t)) {
      if (state === "sound" && !linked && far && this.isUnderWay(far.board)) this.missing++;
      return undefined;
    }
    // A link where the rig has no wire may be the rig file's mistake, which the checker says.
    if (!far) return undefined;
    const { text, wire } = describeWire(this.header, end, far);
    const what = amiss ? `it has ${linked ? "a" : "no"} link` : "its link came or went";
    const why = state === "dead" ? "the host has taken away" : "the host has left sound";
    return { kind: "link", problem: `${what} on ${text}, which ${why}`, wire };
  }

  private isSwitching(far: WireEnd | undefined): boolean {
    return far !== undefined && this.excuses.imposed.switching.includes(far.board);
  }

  private isUnderWay(board: number): boolean {
    return "read" in (this.latest[board] ?? {});
  }
}
