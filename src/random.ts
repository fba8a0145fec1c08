import seedrandom from "seedrandom";

/** Draws a number in [0, 1). */
export type Random = () => number;

/** One seed gives each `purpose` its own stream, so a draw added to one leaves the others alone. */
export function seeded(seed: string, purpose: string): Random {
  return seedrandom.alea(`${seed}/${purpose}`);
}

/** A whole number from 0 to `bound` - 1. */
export function below(random: Random, bound: number): number {
  return Math.floor(random() * bound);
}

export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[below(random, choices.length)];
}

/** Fisher-Yates, in place. */
export function shuffle<T>(random: Random, items: { length: number; [index: number]: T }): void {
  for (let last = items.length - 1; last > 0; last--) {
    const other = below(random, last + 1);
    const item = items[last];
    items[last] = items[other];
    items[other] = item;
  }
}
