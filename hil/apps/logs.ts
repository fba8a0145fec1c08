/** What a rig's apps have printed, as the polls bring it in. */
import { RigError } from "../../src/errors.ts";
import { readLog, releaseLog } from "../agent/format1/logs.ts";
import type { Clock } from "../clock.ts";
import { isSeen, type Sighting } from "../observe/picture.ts";
import type { RunningBoard } from "../observe/running-board.ts";

const LINES_KEPT = 10_000;
/** For each board in one poll. A console can empty a full buffer, and the links must carry polls too. */
const PAGES = { console: 8, links: 2 };
const DAMAGED_REPLY = /~\w+ -?\d+ /;

export interface LogLine {
  readonly board: number;
  /** When it was printed, on the host's clock. */
  readonly t: number;
  /** As printed, so it may hold control characters. */
  readonly text: string;
  /** The same moment in ms since the board started, unless the line was overheard on a console. */
  readonly boardMs?: number;
  /** How many lines the board's buffer lost just before this one, if any. */
  readonly dropped?: number;
}

export class Logs {
  /** The latest lines. Each board's are in order, and so are those of one poll. */
  readonly lines: LogLine[] = [];
  /** How many there have been, which is a mark for `since`. */
  count = 0;
  readonly listeners: ((line: LogLine) => void)[] = [];
  /** By board: the number of the next line to read, and the boot that it belongs to. */
  private readonly places = new Map<RunningBoard, { boot: number; next: number }>();

  constructor(
    private readonly boards: readonly RunningBoard[],
    private readonly clock: Clock,
  ) {
    // The first release's firmware has no buffer, and its apps print on the console.
    for (const board of boards) {
      board.console.onText = (text) => {
        if (board.app && !board.app.uses && board.boot !== undefined && !DAMAGED_REPLY.test(text))
          this.add({ board: board.index, t: clock.now(), text });
      };
    }
  }

  /** The lines that have come since `count` was `mark`, as far as they are kept. */
  since(mark: number): LogLine[] {
    return this.lines.slice(Math.max(0, mark - (this.count - this.lines.length)));
  }

  /** Asks only the boards whose answers to a poll tell of new lines. */
  async gather(sightings: readonly Sighting[]): Promise<void> {
    const taken = await Promise.all(
      this.boards.map((board) => this.take(board, sightings[board.index])),
    );
    for (const line of inOrder(taken)) this.add(line);
  }

  /** Tells the boards that what has been read has been shown, so that no later run shows it again. */
  async release(): Promise<void> {
    const told = [...this.places].map(([board, { boot, next }]) =>
      board.down ? undefined : releaseLog(board.agent, boot, next).catch(unlessSilence),
    );
    await Promise.all(told);
  }

  private add(line: LogLine): void {
    this.count++;
    if (this.lines.push(line) > LINES_KEPT) this.lines.shift();
    for (const listener of this.listeners) listener(line);
  }

  private async take(board: RunningBoard, seen: Sighting): Promise<LogLine[]> {
    if (!isSeen(seen) || !seen.app?.printed) return [];
    const { boot, app } = seen;
    const place = this.places.get(board);
    let next = place?.boot === boot ? place.next : 0;
    const taken: LogLine[] = [];
    let pages = board.overLinks ? PAGES.links : PAGES.console;
    while (pages-- > 0 && next < (app.printed ?? 0)) {
      const page = await readLog(board.agent, next).catch(unlessSilence);
      if (page?.boot !== boot) break;
      const bootedAt = this.clock.now() - board.agent.roundTripMs / 2 - page.nowMs;
      const { dropped } = page;
      for (const [index, line] of page.lines.entries()) {
        const gap = index === 0 && dropped > 0 && { dropped };
        taken.push({ board: board.index, t: bootedAt + line.boardMs, ...line, ...gap });
      }
      next = page.next;
      this.places.set(board, { boot, next });
    }
    return taken;
  }
}

/** The lines stay on the board, and the next poll finds out whether it still answers. */
function unlessSilence(error: unknown): undefined {
  if (!(error instanceof RigError)) throw error;
}

/** Merges the boards' lines by time. Times are estimates, so a sort might reorder one board's. */
function inOrder(queues: LogLine[][]): LogLine[] {
  const merged: LogLine[] = [];
  for (;;) {
    const waiting = queues.filter((queue) => queue.length > 0);
    if (waiting.length === 0) return merged;
    merged.push(...waiting.reduce((a, b) => (b[0].t < a[0].t ? b : a)).splice(0, 1));
  }
}
