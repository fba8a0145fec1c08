/** The certificate alpha: true segments, Lemma 3 and squares. Usage: [loops of each length] [segments] */
import { alphaSegment } from "../../src/constant/alpha/sequence.ts";
import { below, seeded } from "../../src/random.ts";
import {
  accepts,
  anyPosition,
  catchLength,
  firstSquares,
  windowFor,
} from "../constant/alpha-loops.ts";

const [each = 2, segments = 20_000] = process.argv.slice(2).map(Number);
const random = seeded("alpha", "bench");

let rejected = 0;
for (let run = 0; run < segments; run++) {
  if (!accepts(alphaSegment(anyPosition(random), 1 + below(random, 300)))) rejected++;
}
console.log(`${rejected} of ${segments} true segments were rejected (measured)`);

const rows = [16, 64, 512, 4096].map((upTo) => ({ upTo, loops: 0, window: 0, failed: 0 }));
for (let length = 1; length <= 4096; length++) {
  const row = rows.find(({ upTo }) => length <= upTo);
  // The hardest lengths are the multiples of a large power of 2.
  const loops = length <= 16 || length % 32 === 0 ? 10 * each : each;
  for (let loop = 0; loop < loops; loop++) {
    const window = catchLength(anyPosition(random), length, 65);
    row.loops++;
    row.window = Math.max(row.window, window);
    row.failed += Number(window > windowFor(length));
  }
}
console.table(rows);

const squares = firstSquares(2 ** 20, 256);
console.log("First square ss below 2^20, for each |s| up to 256 that has one:", squares);
const longSquare = Object.keys(squares).some((half) => Number(half) > 3);
if (rejected > 0 || longSquare || rows.some(({ failed }) => failed > 0)) process.exitCode = 1;
