/**
 * Tells windows that cannot occur in alpha. It guesses the low bits of the window's position and
 * reads the higher ones off the digits. It ignores a digit whose tail reaches past the guess, so it
 * accepts some illegal windows too; whatever it rejects is illegal, which is all that Lemma 3 needs.
 */
import { type Mark, parityOf, shownBit } from "./sequence.ts";

/** What the low bits of a position fix. */
interface Place {
  readonly parity: number;
  readonly bit: number | undefined;
}

/** What the window says of the high bits, which stay the same until the low ones wrap round. */
interface Block {
  parity?: number;
  readonly bits: (number | undefined)[];
}

/** Whether the bits from `lowest` up can be filled in so that `after` = `before` + 1. */
function mayFollow(before: Block, after: Block, lowest: number): boolean {
  let [carrying, carried] = [true, false];
  for (let bit = lowest; bit < Math.max(before.bits.length, after.bits.length); bit++) {
    const [a, b] = [before.bits[bit], after.bits[bit]];
    const mayBeEqual = a === undefined || b === undefined || a === b;
    carried = (carried && mayBeEqual) || (carrying && a !== 1 && b !== 0);
    carrying &&= a !== 0 && b !== 1;
  }
  return carrying || carried;
}

function fitsAt(window: readonly Mark[], places: readonly Place[], offset: number): boolean {
  const width = Math.log2(places.length);
  const blocks: Block[] = [{ bits: [] }, { bits: [] }];
  for (let at = 0; at < window.length; at++) {
    const low = (offset + at) % places.length;
    const block = blocks[(offset + at) >> width];
    const { parity, bit } = places[low];
    block.parity ??= window[at].parity ^ parity;
    if (block.parity !== (window[at].parity ^ parity)) return false;
    if (bit === undefined) continue;
    const digit = Number(window[at].digit === 1);
    if (bit >= width) block.bits[bit] ??= digit;
    if (digit !== (block.bits[bit] ?? (low >> bit) & 1)) return false;
  }
  return mayFollow(blocks[0], blocks[1], width);
}

/** A test for windows of up to `length` symbols, each in time quadratic in `length`. */
export function recognizer(length: number): (window: readonly Mark[]) => boolean {
  const count = 2 ** Math.max(3, Math.ceil(Math.log2(length)));
  const places = Array.from({ length: count }, (_, low) => ({
    parity: parityOf(BigInt(low)),
    bit: shownBit(BigInt(low)),
  }));
  return (window) => {
    if (window.length > length) throw new RangeError(`The window has over ${length} symbols.`);
    return places.some((_, offset) => fitsAt(window, places, offset));
  };
}
