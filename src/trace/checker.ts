import type { Program } from "../apps/program.ts";
import { crash, FRESH, type Node, sameNode, viewOf } from "../protocol/node.ts";
import { formatNode } from "../protocol/notation.ts";
import { AppChecker } from "./app-checker.ts";
import { BOARD_RULES, type BoardRule, expectedAfter } from "./expected.ts";
import type { BoardEvent, EventOf, TraceEvent, TraceHeader } from "./format.ts";
import type { DiffReport, Divergence } from "./report.ts";
import { Sequencer } from "./sequencer.ts";
import { Wiring } from "./wiring.ts";

/** Replay lags by this much, since a disturbance may be dated later than the stale view that it caused. */
const LAG_MS = 500;
/** Records held for each board before replay goes on without a `sync`. */
const MAX_QUEUED = 1000;
const GAPS_KEPT = 5;

type Step = EventOf<"step" | "join">;

/** Replays a trace through the reference, one event at a time, in bounded memory. */
export class Checker {
  private readonly wiring: Wiring;
  private readonly sequencer: Sequencer;
  private readonly app: AppChecker | undefined;
  /** The reference network. A node is unknown until its board's first record. */
  private readonly nodes: (Node | undefined)[] = [];
  /** Boards that have acted since their last boot or memory fault, and so have no reason to join. */
  private readonly underWay = new Set<number>();
  private readonly counts: (number | undefined)[] = [];
  private readonly rules = Object.fromEntries(BOARD_RULES.map((rule) => [rule, 0])) as Record<
    BoardRule,
    number
  >;
  private readonly views = { checked: 0, stale: 0, unchecked: 0 };
  private readonly gaps = new Set<string>();
  /** In lockstep: the order not yet carried out, and the steps that were not as ordered. */
  private order: EventOf<"order"> | null | undefined;
  private readonly unordered = new WeakSet<TraceEvent>();
  private divergence: Divergence | undefined;
  private steps = 0;
  private faults = 0;
  private syncedTo: number | undefined;

  /**
   * @param onReplay hears the boards' records in the order of the replay, and any divergence that one shows
   * @param program the app that the header names, without which its steps cannot be checked
   */
  constructor(
    private readonly header: TraceHeader,
    private readonly onReplay?: (event: BoardEvent, divergence: Divergence | undefined) => void,
    program?: Program,
  ) {
    if (header.app && program?.id === header.app.id) this.app = new AppChecker(program, header);
    this.wiring = new Wiring(header);
    this.sequencer = new Sequencer(header.boards.length, this.wiring, (event) =>
      this.replay(event),
    );
  }

  take(event: TraceEvent): void {
    switch (event.type) {
      case "sync":
        // Nothing is known of what happened just before the trace began.
        if (this.syncedTo === undefined) this.disturb(this.header.boards.keys(), event.t);
        this.syncedTo = event.t;
        this.sequencer.advance(event.t - LAG_MS);
        break;
      case "end":
        this.sequencer.advance(Number.POSITIVE_INFINITY);
        break;
      case "gap":
        this.noteGap(event.reason);
        break;
      case "fault":
        this.faults++;
        this.wiring.setDelay(event.delayMs);
        this.disturb(event.boards, event.t);
        break;
      case "order":
        this.order = event;
        break;
      default:
        this.admit(event);
    }
  }

  report(): DiffReport {
    const gaps = [...this.gaps];
    if (this.header.app && !this.app)
      gaps.push(`the steps of the app ${this.header.app.name} need --app with that very file`);
    if (this.steps === 0) gaps.push("no step was checked");
    return {
      verdict: this.divergence ? "diverged" : gaps.length > 0 ? "inconclusive" : "match",
      backend: this.header.backend,
      seed: this.header.seed,
      steps: this.steps,
      faults: this.faults,
      views: { ...this.views },
      rules: { ...this.rules },
      appSteps: this.app?.steps,
      gaps,
      divergence: this.divergence,
    };
  }

  private disturb(boards: Iterable<number>, t: number): void {
    for (const board of boards) this.wiring.disturbBoard(board, t);
  }

  private noteGap(reason: string): void {
    if (this.gaps.size < GAPS_KEPT) this.gaps.add(reason);
  }

  private admit(event: BoardEvent): void {
    const { board, t } = event;
    const last = this.counts[board];
    this.counts[board] = event.type === "boot" ? 0 : event.count;
    if ("read" in event && last !== undefined && event.count !== ((last + 1) | 0)) {
      this.noteGap(`records of board ${this.header.boards[board].name} are missing`);
    }
    if (event.type === "step") {
      // A board acts without regard to a port that is not live, whatever the far end thinks of it.
      for (const [port, entry] of event.read.entries()) {
        if (!entry || event.rewired.includes(port)) this.wiring.disturbPort(board, port, t);
      }
      if (this.order !== undefined) {
        if (this.order?.board !== board || this.order.coin !== event.coin)
          this.unordered.add(event);
        this.order = null;
      }
    } else this.wiring.disturbBoard(board, t);
    this.sequencer.add(event);
    if (this.sequencer.size > MAX_QUEUED * this.header.boards.length) this.sequencer.advance(t);
  }

  private replay(event: BoardEvent): void {
    const divergence = "read" in event && !this.divergence ? this.check(event) : undefined;
    this.divergence ??= divergence;
    this.nodes[event.board] = event.type === "boot" ? crash(FRESH) : event.after;
    this.app?.adopt(event);
    if ("read" in event) this.underWay.add(event.board);
    else this.underWay.delete(event.board);
    this.onReplay?.(event, divergence);
  }

  private check(event: Step): Divergence | undefined {
    const expected = expectedAfter(event);
    if (event.type === "step") this.steps++;
    for (const rule of expected.rules) this.rules[rule]++;
    // A result stands on its own record. The other checks rest on records that may be missing.
    const fault = sameNode(event.after, expected.node)
      ? this.gaps.size === 0 && (this.checkContext(event) ?? this.app?.check(event))
      : { kind: "result" as const, problem: "its result is not the reference's" };
    if (!fault) return undefined;
    const { boards } = this.header;
    return {
      ...fault,
      step: this.steps,
      ms: event.t,
      board: boards[event.board].name,
      before: event.type === "step" ? formatNode(event.before) : null,
      read: event.read.flatMap((entry, port) => {
        const far = this.wiring.farEnd(event.board, port);
        const held = far && this.nodes[far.board];
        const neighbour = far ? boards[far.board].name : null;
        return entry
          ? [
              {
                port,
                neighbour,
                view: formatNode(entry.view),
                held: held ? formatNode(viewOf(held, far.port)) : null,
              },
            ]
          : [];
      }),
      coin: event.type === "step" ? event.coin : null,
      did: formatNode(event.after),
      reference: formatNode(expected.node),
      rules: expected.rules,
    };
  }

  private checkContext(event: Step): Pick<Divergence, "kind" | "problem"> | undefined {
    const { board, t } = event;
    if (event.type === "join") {
      return this.underWay.has(board)
        ? { kind: "memory", problem: "it joined again, with no boot or fault" }
        : undefined;
    }
    const left = this.nodes[board];
    if (left && !sameNode(left, event.before)) {
      return {
        kind: "memory",
        problem: `its last step left it at ${formatNode(left)}, and nothing recorded changed that`,
      };
    }
    if (this.unordered.has(event))
      return { kind: "order", problem: "the host chose another board or coin" };
    for (const [port, entry] of event.read.entries()) {
      if (!entry) continue;
      const far = this.wiring.farEnd(board, port);
      const held = far && this.nodes[far.board];
      const fresh = held && sameNode(viewOf(held, far.port), entry.view);
      if (fresh && (this.app?.shows(far, entry.app) ?? true)) this.views.checked++;
      // After the last sync, the neighbour's records may not have been collected.
      else if ((far && !held) || t > (this.syncedTo ?? t)) this.views.unchecked++;
      else if (this.wiring.isUnsettled(board, port, t)) this.views.stale++;
      else if (far)
        return {
          kind: "view",
          problem: `its ${fresh ? "app's " : ""}view on port ${port} is not what that neighbour held`,
        };
      else
        this.noteGap(
          `board ${this.header.boards[board].name} has a link on port ${port}, where the rig has no wire`,
        );
    }
    return undefined;
  }
}
