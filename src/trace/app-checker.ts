import { isDeepStrictEqual } from "node:util";
import type { AppProgram } from "../apps/program.ts";
import { type AppState, type AppView, appViewOf, blankState } from "../apps/state.ts";
import { appStep } from "../apps/step.ts";
import type { WireEnd } from "../model/wiring.ts";
import type { BoardEvent, EventOf, TraceHeader } from "./format.ts";
import type { Divergence } from "./report.ts";

/** Replays the app's part of each step. A board's input, its epochs and whether it is waking are taken from its record. */
export class AppChecker {
  steps = 0;
  /** Unknown until a board's first record. */
  private readonly states: (AppState | undefined)[] = [];

  constructor(
    private readonly program: AppProgram,
    private readonly header: TraceHeader,
  ) {}

  adopt(event: BoardEvent): void {
    this.states[event.board] =
      event.type === "boot"
        ? blankState(this.program.shape, this.header.boards[event.board].ports)
        : event.app;
  }

  forget(): void {
    this.states.length = 0;
  }

  /** Whether `view` is what the board at the far end held. */
  shows(far: WireEnd, view: AppView | undefined): boolean {
    const state = this.states[far.board];
    return state !== undefined && isDeepStrictEqual(appViewOf(state, far.port), view);
  }

  check(event: EventOf<"step" | "join">): Pick<Divergence, "kind" | "problem" | "app"> | undefined {
    const before = this.states[event.board];
    if (!before || event.type === "join") return undefined;
    this.steps++;
    const reference = appStep(this.program, before, {
      node: event.after,
      neighbours: event.read.flatMap((entry, port) =>
        entry?.app ? [{ port, node: entry.view, app: entry.app }] : [],
      ),
      input: () => event.app?.input ?? 0,
      epoch: () => event.app?.evidence?.epoch ?? 0,
      waking: event.app?.evidence?.waking,
    });
    const keys = (Object.keys(reference) as (keyof AppState)[]).filter(
      (key) => !isDeepStrictEqual(reference[key], event.app?.[key]),
    );
    if (keys.length === 0) return undefined;
    const part = (state: AppState | undefined): object =>
      Object.fromEntries(keys.map((key) => [key, state?.[key]]));
    return {
      kind: "app",
      problem: "its app's result is not the reference's",
      app: { did: part(event.app), reference: part(reference) },
    };
  }
}
