import { recognizer } from "../../src/constant/alpha/recognizer.ts";
import { alphaAt, alphaSegment } from "../../src/constant/alpha/sequence.ts";
import { below } from "../../src/random.ts";

const recognizers = [];

export function accepts(window) {
  recognizers[window.length] ??= recognizer(window.length);
  return recognizers[window.length](window);
}

/** A position of 1 to 60 bits. One in three lies just before a long carry. */
export function anyPosition(random) {
  const wide = (BigInt(below(random, 2 ** 30)) << 30n) | BigInt(below(random, 2 ** 30));
  const position = wide >> BigInt(below(random, 60));
  if (below(random, 3) > 0) return position;
  const ones = (1n << BigInt(below(random, 60))) - 1n;
  return (position | ones) ^ BigInt(below(random, 64));
}

/**
 * Closes a true segment into a loop, which is then wrong only at its seam, and gives the length of
 * the shortest window that is rejected, or Infinity if there is none of up to `most` symbols.
 */
export function catchLength(start, length, most) {
  const around = Array.from({ length: 2 * most }, (_, at) =>
    alphaAt(start + BigInt((at + most * (length - 1)) % length)),
  );
  for (let size = 2; size <= most; size++) {
    for (let from = most - size + 1; from < most; from++) {
      if (!accepts(around.slice(from, from + size))) return size;
    }
  }
  return Infinity;
}

/** The longest window that a loop of this length has been seen to need. */
export const windowFor = (length) =>
  length <= 16 ? 9 : length <= 64 ? 17 : length <= 512 ? 33 : 65;

/** For each |s| up to `longest` that has one, the first position below `end` of a square ss. */
export function firstSquares(end, longest) {
  const codes = Uint8Array.from(alphaSegment(0n, end), ({ digit, parity }) => 2 * digit + parity);
  const found = {};
  for (let half = 1; half <= longest; half++) {
    for (let at = 0, run = 0; at + half < end && run < half; at++) {
      run = codes[at] === codes[at + half] ? run + 1 : 0;
      if (run === half) found[half] = at + 1 - half;
    }
  }
  return found;
}
