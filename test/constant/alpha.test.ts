import { expect, test } from "vitest";
import { recognizer } from "../../src/constant/alpha/recognizer.ts";
import { alphaSegment, shownBit } from "../../src/constant/alpha/sequence.ts";
import { below, seeded } from "../../src/random.ts";
import { accepts, anyPosition, catchLength, firstSquares, windowFor } from "./alpha-loops.ts";

test("the first 32 symbols", () => {
  const marks = alphaSegment(0n, 32);
  expect(marks.map(({ digit }) => "01#"[digit]).join("")).toBe("###########1###1###0##10###1##11");
  expect(marks.map(({ parity }) => parity).join("")).toBe("01101001100101101001011001101001");
});

test("tails, in rising order, show bits 3, 4, 5 and so on", () => {
  const tails = Array.from({ length: 4096 }, (_, k) => k).filter(
    (k) => k.toString(2).lastIndexOf("11") === 0,
  );
  expect(tails.slice(0, 5)).toEqual([0b11, 0b110, 0b1100, 0b1101, 0b11000]);
  expect(tails.map((tail) => shownBit(BigInt(tail)))).toEqual(tails.map((_, at) => 3 + at));
  expect(shownBit(0b1101110n)).toBe(4);
  expect(shownBit(0b10101n)).toBeUndefined();
});

test("no true segment is rejected", () => {
  const random = seeded("segments", "test");
  for (let run = 0; run < 1500; run++) {
    const start = run < 300 ? BigInt(run) : anyPosition(random);
    expect(accepts(alphaSegment(start, below(random, 200))), `${start}`).toBe(true);
  }
});

test("a wrong parity is rejected, and so is a wrong digit", () => {
  const spoiled = (at, field) =>
    alphaSegment(4096n, 64).map((mark, k) =>
      k === at ? { ...mark, [field]: Number(mark[field] !== 1) } : mark,
    );
  expect(accepts(spoiled(20, "parity"))).toBe(false);
  expect(accepts(spoiled(19, "digit"))).toBe(false);
  expect(() => recognizer(8)(alphaSegment(0n, 9))).toThrow(RangeError);
});

test("Lemma 3: a loop of up to 4,096 symbols has a short illegal window", () => {
  const random = seeded("loops", "test");
  const lengths = [
    ...Array.from({ length: 64 }, (_, at) => at + 1),
    ...Array.from({ length: 100 }, () => 1 + below(random, 4096)),
    // Thue-Morse alone cannot see these seams.
    ...Array.from({ length: 60 }, (_, at) => 2 ** (1 + (at % 12))),
  ];
  for (const length of lengths) {
    const start = anyPosition(random);
    expect(catchLength(start, length, 65), `${length} from ${start}`).toBeLessThanOrEqual(
      windowFor(length),
    );
  }
});

test("Lemma 3 needs |s| > 3: alpha holds a square of 3, though not a loop of it", () => {
  expect(alphaSegment(59n, 3)).toEqual(alphaSegment(62n, 3));
  expect(accepts(alphaSegment(59n, 6))).toBe(true);
  expect(catchLength(59n, 3, 9)).toBeLessThanOrEqual(9);
  expect(Object.keys(firstSquares(2 ** 15, 256))).toEqual(["1", "2", "3"]);
});
