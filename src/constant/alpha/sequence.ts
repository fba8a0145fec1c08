/**
 * The no-loop certificate alpha (paper, A.1). Each symbol shows one bit of its own position, and the
 * position's last few bits say which, so that a short window spells out where it lies.
 */

/** The digit `#`: the position has no such bit. */
export const BLANK = 2;

export interface Mark {
  /** The paper's α[k]: 0, 1 or BLANK. */
  readonly digit: number;
  /** The paper's μ(k). */
  readonly parity: number;
}

/** The Thue-Morse sequence. */
export function parityOf(position: bigint): number {
  let parity = 0;
  for (let rest = position; rest > 0n; rest &= rest - 1n) parity ^= 1;
  return parity;
}

/**
 * Which bit a position shows. Its tail is its shortest binary suffix that starts with 11, and the
 * tails, in rising order, are numbered from 3. What follows the 11 holds no other 11, so it reads
 * as a number in Fibonacci weights.
 */
export function shownBit(position: bigint): number | undefined {
  let [index, weight, nextWeight] = [2, 1, 2];
  for (let rest = position; rest > 0n; rest >>= 1n) {
    if (rest & 1n) index += weight;
    if ((rest & 3n) === 3n) return index;
    [weight, nextWeight] = [nextWeight, weight + nextWeight];
  }
  return undefined;
}

export function alphaAt(position: bigint): Mark {
  const bit = shownBit(position);
  const rest = bit === undefined ? 0n : position >> BigInt(bit);
  return { digit: rest === 0n ? BLANK : Number(rest & 1n), parity: parityOf(position) };
}

export function alphaSegment(start: bigint, length: number): Mark[] {
  return Array.from({ length }, (_, at) => alphaAt(start + BigInt(at)));
}
