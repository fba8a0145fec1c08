/** The packing of format/packing.ts. */
import { Packing } from "../../format/packing.ts";

export interface Packed {
  readonly text: string;
  /** The least offset at which the text can lie and still be read before the image overwrites it. */
  readonly at: number;
}

/** For each byte, each of its bits' share of the odds: where that starts, and its size. */
function sharesOf(image: Uint8Array): [number, number][][] {
  const odds = new Uint8Array(Packing.Contexts * 256).fill(Packing.Certain / 2);
  const learned = (gap: number): number => (gap + Packing.LearnRounding) >> Packing.LearnShift;
  return Array.from(image, (_, at) => {
    const context = at & 1 ? 1 + (image[at] >> Packing.ContextShift) : 0;
    const marked = 256 + image[at ^ 1];
    return [7, 6, 5, 4, 3, 2, 1, 0].map((bit) => {
      const index = context * 256 + (marked >> (bit + 1));
      const [ofOne, ofZero] = [odds[index], Packing.Certain - odds[index]];
      const isOne = (marked >> bit) & 1;
      odds[index] += isOne ? learned(ofZero) : -learned(ofOne);
      return isOne ? [0, ofOne] : [ofOne, ofZero];
    });
  });
}

/** @param image whole halfwords. The coder takes them backwards, so that a board can read forwards. */
export function pack(image: Uint8Array): Packed {
  const digits: number[] = [];
  let state: number = Packing.LeastState;
  const shrinkBelow = (limit: number): void => {
    for (; state >= limit; state = Math.floor(state / Packing.Radix))
      digits.push(Packing.Zero + (state % Packing.Radix));
  };
  let end = 0;
  for (const [at, shares] of [...sharesOf(image).entries()].reverse()) {
    // All the digits so far are still unread when this byte is written.
    end = Math.max(end, (at | 1) + 1 + digits.length + 2);
    for (const [start, size] of shares.reverse()) {
      shrinkBelow((Packing.LeastState / Packing.Certain) * Packing.Radix * size);
      state = Math.floor(state / size) * Packing.Certain + (state % size) + start;
    }
  }
  shrinkBelow(1);
  return { text: Buffer.from(digits.reverse()).toString(), at: Math.max(0, end - digits.length) };
}
