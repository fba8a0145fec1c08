import type { Random } from "../../src/random.ts";
import { counted, duration } from "../../src/text.ts";
import { Unsupported } from "../faults/unsupported.ts";
import { isSeen, type Picture } from "../observe/picture.ts";
import { periodOf } from "../rig/rig.ts";
import type { Session } from "../session.ts";
import { describeOutput, sameOutput, wrongOutput } from "./outputs.ts";
import { chooseBoards } from "./roles.ts";
import { type BoardChoice, type Expectation, millisecondsOf } from "./scenario.ts";

/** More than two dead times, in which a wire that only seemed live would have been dropped. */
const DEFAULT_STAY = "40T";

export interface Verdict {
  readonly ok: boolean;
  /** What was seen. */
  readonly text: string;
  readonly recoveryMs?: number;
}

function ledBy({ leaders }: Picture): string {
  return `${leaders.length === 1 ? "leader" : "leaders"} ${leaders.join(", ") || "none"}`;
}

/** The boards among `names` that restarted, or counted a change, between two pictures. */
function changedBetween(before: Picture, after: Picture, names?: readonly string[]): string[] {
  return before.boards
    .filter((_, board) => {
      const [then, now] = [before.sightings[board], after.sightings[board]];
      if (!isSeen(then)) return false;
      return !isSeen(now) || then.boot !== now.boot || then.changes !== now.changes;
    })
    .map(({ name }) => name)
    .filter((name) => names?.includes(name) ?? true);
}

/** Checks one scenario's expectations, in order. */
export class Judge {
  /** The latest stable picture, and the latest from before a fault. */
  private stable: Picture | undefined;
  private before: Picture | undefined;

  constructor(
    private readonly session: Session,
    start: Picture | undefined,
    private readonly random: Random,
  ) {
    if (start?.stable) this.stable = start;
  }

  noteFault(): void {
    this.before = this.stable ?? this.before;
    this.stable = undefined;
  }

  /** An expectation about leaders means something only on a stable rig, so each waits for one. */
  async check(step: Expectation): Promise<Verdict> {
    const within = step.expect === "stable" ? step.within : undefined;
    const limit = within === undefined ? this.session.patienceMs : this.milliseconds(within);
    const picture = await this.settle(limit, within !== undefined);
    if (!picture.stable)
      return { ok: false, text: `not stable within ${duration(limit)}: ${picture.unrest}` };
    this.stable = picture;
    switch (step.expect) {
      case "stable": {
        const wrong = wrongOutput(this.session, picture);
        if (wrong) return { ok: false, text: wrong, recoveryMs: picture.ms };
        const ok = within === undefined || picture.ms <= limit;
        const late = ok ? "" : `, which is over the limit of ${duration(limit)}`;
        const text = `stable after ${duration(picture.ms)}${late}, ${ledBy(picture)}`;
        return { ok, text, recoveryMs: picture.ms };
      }
      case "stays-stable":
        return this.stays(picture, this.milliseconds(step.for ?? DEFAULT_STAY));
      case "leaders": {
        const ok = picture.leaders.length === step.count;
        return { ok, text: ledBy(picture) + (ok ? "" : `, not ${counted(step.count, "leader")}`) };
      }
      case "output":
        return this.outputs(picture, step.board ?? "all", step.equals);
      case "same-leader":
        return this.sameLeader(picture, step.throughout ?? false);
    }
  }

  private milliseconds(time: string): number {
    return millisecondsOf(time, periodOf(this.session.bench.rig));
  }

  /**
   * A limit that the scenario gives runs from the last fault to the last change. Seeing that there was
   * no later change takes longer, and that time is not held against the boards.
   */
  private async settle(limit: number, strict: boolean): Promise<Picture> {
    const { session } = this;
    const picture = await session.watch(
      strict ? limit + session.patienceMs : limit,
      ({ stable, ms }) => stable || (strict && ms > limit) || session.silent(),
    );
    session.requireAnswers();
    return picture;
  }

  /** Boards count their changes, so even one that is undone between two polls is seen. */
  private async stays(start: Picture, ms: number): Promise<Verdict> {
    const upset = (now: Picture): string | undefined => {
      const [board] = changedBetween(start, now);
      return now.unrest ?? (board === undefined ? undefined : `board ${board} changed`);
    };
    const end = await this.session.watch(ms, (now) => upset(now) !== undefined);
    this.session.requireAnswers();
    const reason = upset(end);
    const lasted = duration(end.elapsedMs - start.elapsedMs);
    return reason === undefined
      ? { ok: true, text: `stable for ${duration(ms)}` }
      : { ok: false, text: `stable for only ${lasted} of ${duration(ms)}: ${reason}` };
  }

  private outputs(now: Picture, choice: BoardChoice, wanted: unknown): Verdict {
    const { session, random } = this;
    if (!session.boards[0].app) throw new Unsupported("the boards run no app: give --app");
    const { sightings } = now;
    const scene = { rig: session.bench.rig, edges: session.edges(), sightings, random };
    const seen = (board: number): boolean => isSeen(sightings[board]);
    const boards = chooseBoards(scene, choice, seen)
      .filter((board) => choice !== "all" || seen(board))
      .map((board) => now.boards[board]);
    const wrong = boards.find(({ output }) => !sameOutput(output, wanted));
    if (boards.length === 0) return { ok: false, text: "no board is running" };
    if (!wrong)
      return { ok: true, text: `${JSON.stringify(wanted)} on ${counted(boards.length, "board")}` };
    return { ok: false, text: describeOutput(wrong, wanted) };
  }

  private sameLeader(now: Picture, throughout: boolean): Verdict {
    const { before } = this;
    if (!before) return { ok: false, text: "the rig was never stable before a fault" };
    if (JSON.stringify(before.leaders) !== JSON.stringify(now.leaders))
      return { ok: false, text: `${ledBy(now)}, but before the fault ${ledBy(before)}` };
    if (throughout && changedBetween(before, now, now.leaders).length > 0)
      return { ok: false, text: `${ledBy(now)} again, but only after losing the lead` };
    return { ok: true, text: `still ${ledBy(now)}` };
  }
}
