/** Expectations that wait for an app to do something: to set a pin, print a line or take a setting. */
import type { Random } from "../../src/random.ts";
import { counted, duration } from "../../src/text.ts";
import type { LogLine } from "../apps/logs.ts";
import { sleep } from "../clock.ts";
import { readPin } from "../faults/pins.ts";
import { requireApp } from "../faults/unsupported.ts";
import type { Picture } from "../observe/picture.ts";
import { POLL_MS } from "../observe/watcher.ts";
import { periodOf } from "../rig/rig.ts";
import type { Session } from "../session.ts";
import type { Verdict } from "./expectations.ts";
import { describeWanted, matches, sameOutput } from "./outputs.ts";
import { checkedBoards, sceneOf } from "./roles.ts";
import { type Behaviour, millisecondsOf } from "./scenario.ts";

/** Says what is amiss with a board, if anything is. */
type Complaint = string | undefined;

/** Checks one scenario's expectations of behaviour, in order. */
export class BehaviourJudge {
  private readonly usedLines = new WeakSet<LogLine>();
  /** The count of lines that came too early to count. */
  private mark = 0;

  constructor(
    private readonly session: Session,
    private readonly random: Random,
  ) {}

  /** What the boards had printed by this poll satisfies no later step, even if it is yet to be fetched. */
  async forgetLines({ sightings }: Picture): Promise<void> {
    const { logs, leases } = this.session;
    do {
      this.mark = logs.count;
      await leases.keepIfSlow(() => logs.gather(sightings));
    } while (logs.count > this.mark);
  }

  /** Holds at the first poll in which all the step's boards are right. */
  async check(step: Behaviour): Promise<Verdict> {
    const { session } = this;
    const { rig, clock } = session.bench;
    if (step.expect !== "pin") requireApp(session.boards[0]);
    const limit =
      step.within === undefined ? session.patienceMs : millisecondsOf(step.within, periodOf(rig));
    const start = clock.now();
    let picture = await session.poll();
    session.requireAnswers();
    const boards = checkedBoards(sceneOf(session, picture, this.random), step.board);
    if (boards.length === 0) return { ok: false, text: "no board is running" };
    for (;;) {
      const complaints = await session.leases.keepIfSlow(() =>
        Promise.all(boards.map((board) => this.complaint(step, board, picture))),
      );
      const wrong = complaints.findIndex(Boolean);
      if (wrong < 0) break;
      const left = start + limit - clock.now();
      if (left <= 0) {
        const { name } = session.boards[boards[wrong]];
        return { ok: false, text: `after ${duration(limit)}, board ${name} ${complaints[wrong]}` };
      }
      await sleep(clock, Math.min(POLL_MS, Math.ceil(left)));
      picture = await session.poll();
      session.requireAnswers();
    }
    if (step.expect === "log") {
      for (const board of boards)
        this.usedLines.add(this.lineWith(step.contains, board) as LogLine);
    }
    const text = `on ${counted(boards.length, "board")} after ${duration(clock.now() - start)}`;
    return { ok: true, text };
  }

  private async complaint(step: Behaviour, board: number, picture: Picture): Promise<Complaint> {
    const { absent, setting = null } = picture.boards[board];
    switch (step.expect) {
      case "pin": {
        const level = await readPin(this.session, board, step.pin);
        if (typeof level === "string") return level;
        return sameOutput(level, step.equals)
          ? undefined
          : `has ${step.pin} at ${level}, not ${step.equals}`;
      }
      case "setting": {
        if (absent) return `is ${absent}`;
        const has = setting === null ? "no setting" : `the setting ${JSON.stringify(setting)}`;
        return matches(setting, step) ? undefined : `has ${has}, not ${describeWanted(step)}`;
      }
      case "log": {
        if (this.lineWith(step.contains, board)) return undefined;
        const last = this.linesOf(board).at(-1);
        const instead = last ? `; its last was ${JSON.stringify(last.text)}` : "";
        return `has printed no new line with ${JSON.stringify(step.contains)}${instead}`;
      }
    }
  }

  private linesOf(board: number): LogLine[] {
    return this.session.logs.since(this.mark).filter((line) => line.board === board);
  }

  private lineWith(text: string, board: number): LogLine | undefined {
    return this.linesOf(board).find(
      (line) => !this.usedLines.has(line) && line.text.includes(text),
    );
  }
}
