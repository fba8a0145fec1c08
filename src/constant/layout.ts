/** A description of a node's memory, from which it is packed, corrupted and rewired. */
import { type Node, SELF, STATES } from "../protocol/node.ts";
import { below, type Random } from "../random.ts";

/** A number n stands for the values 0 to n - 1. A pointer is SELF or a port, which may be dead. */
type Range = number | "flag" | "pointer";

export type Layout<Memory> = {
  readonly [Key in keyof Memory]-?: Memory[Key] extends boolean
    ? "flag"
    : Memory[Key] extends number
      ? number | "pointer"
      : Layout<Memory[Key]>;
};

/** Gives each field, as a number, to `update`, and stores what comes back. */
function rewrite(
  layout: object,
  memory: object,
  update: (value: number, range: Range) => number,
): void {
  const fields = memory as Record<string, unknown>;
  for (const [key, range] of Object.entries(layout)) {
    if (typeof range === "object") rewrite(range, fields[key] as object, update);
    else {
      const value = update(Number(fields[key]), range);
      fields[key] = range === "flag" ? value === 1 : value;
    }
  }
}

function rangesOf(layout: object): Range[] {
  return Object.values(layout).flatMap((range) =>
    typeof range === "object" ? rangesOf(range) : [range],
  );
}

function countOf(range: number | "flag"): number {
  return range === "flag" ? 2 : range;
}

function widthOf(range: Range): number {
  return range === "pointer" ? 0 : Math.ceil(Math.log2(countOf(range)));
}

/** Gives every field any of its values. A pointer is at self, a live port or one dead port. */
export function corrupt<Memory extends object>(
  layout: Layout<Memory>,
  memory: Memory,
  random: Random,
  degree: number,
): void {
  rewrite(layout, memory, (_, range) =>
    range === "pointer" ? SELF + below(random, degree + 2) : below(random, countOf(range)),
  );
}

export function repoint<Memory extends object>(
  layout: Layout<Memory>,
  memory: Memory,
  follow: (pointer: number) => number,
): void {
  rewrite(layout, memory, (value, range) => (range === "pointer" ? follow(value) : value));
}

/** Leader Election's state, slope and closed, as one number. */
const SHARED_VALUES = STATES.length * 3 * 2;

/** A whole node. Leader Election's pointer comes first. */
export interface Packed {
  readonly bits: bigint;
  readonly pointers: readonly number[];
}

/** The size of a packed node. */
export function sizeOf(layout: object): { bits: number; pointers: number } {
  const ranges = [SHARED_VALUES, "pointer" as const, ...rangesOf(layout)];
  return {
    bits: ranges.reduce((sum: number, range) => sum + widthOf(range), 0),
    pointers: ranges.filter((range) => range === "pointer").length,
  };
}

/** @throws RangeError if a field holds more than its layout allows */
export function pack<Memory extends object>(
  layout: Layout<Memory>,
  node: Node,
  memory: Memory,
): Packed {
  const pointers = [node.pointer];
  let bits = BigInt(6 * STATES.indexOf(node.state) + 2 * node.slope + Number(node.closed));
  let used = widthOf(SHARED_VALUES);
  rewrite(layout, memory, (value, range) => {
    if (range === "pointer") pointers.push(value);
    else if (value >= 0 && value < countOf(range)) bits |= BigInt(value) << BigInt(used);
    else throw new RangeError(`${value} does not fit the field at bit ${used}.`);
    used += widthOf(range);
    return value;
  });
  return { bits, pointers };
}

/** Fills `memory` and returns the node. Every bit pattern means something: a field wraps round. */
export function unpack<Memory extends object>(
  layout: Layout<Memory>,
  { bits, pointers }: Packed,
  memory: Memory,
): Node {
  let [usedBits, usedPointers] = [0, 0];
  const take = (range: Range): number => {
    if (range === "pointer") return pointers[usedPointers++];
    const value = BigInt.asUintN(widthOf(range), bits >> BigInt(usedBits));
    usedBits += widthOf(range);
    return Number(value) % countOf(range);
  };
  const [shared, pointer] = [take(SHARED_VALUES), take("pointer")];
  rewrite(layout, memory, (_, range) => take(range));
  const state = STATES[Math.floor(shared / 6)];
  return { state, slope: (shared % 6) >> 1, closed: shared % 2 === 1, pointer, height: 0 };
}
