import type { Picture } from "./picture.ts";
import type { RunningBoard } from "./running-board.ts";

/** Trouble that ends no run, each piece told once. */
export class Warnings {
  private readonly restarts: number[] = [];
  private readonly places: string[] = [];

  /** What is new after a poll. */
  after(boards: readonly RunningBoard[], picture: Picture): string[] {
    const lines: string[] = [];
    for (const [index, { name, error }] of picture.boards.entries()) {
      if (boards[index].restarts !== (this.restarts[index] ?? 0))
        lines.push(`board ${name} restarted unasked: check its power and reset lines`);
      this.restarts[index] = boards[index].restarts;
      // An error's text may change with every wave, so only a new place counts.
      const place = error?.split(": ")[0];
      if (place === undefined || place === this.places[index]) continue;
      this.places[index] = place;
      lines.push(`board ${name}: the app threw at ${error}`);
    }
    return lines;
  }
}
