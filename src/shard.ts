/** Part `index` of `count`, from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

/** Reads `I/N`. */
export function parseShard(text: string): Shard | undefined {
  const match = /^(\d{1,9})\/(\d{1,9})$/.exec(text.trim());
  const [index, count] = [Number(match?.[1]), Number(match?.[2])];
  return index >= 1 && index <= count ? { index, count } : undefined;
}

/** The shard's run numbers among 1 to `runs`. They are dealt like cards, so shards take equally long. */
export function* runsOf(runs: number, { index, count }: Shard): Generator<number> {
  for (let run = index; run <= runs; run += count) yield run;
}

export function shareOf(runs: number, { index, count }: Shard): number {
  return Math.floor((runs - index) / count) + 1;
}
