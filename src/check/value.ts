/** A node in one integer: height, slope (2 bits), closed (1), pointer + 1 (3) and state (4). */
import { isRoot, type Node, SELF, STATES } from "../protocol/node.ts";

export const POINTER_BITS = 0x70;
export const CLOSED_BIT = 0x80;
export const SLOPE_SHIFT = 8;
export const HEIGHT_SHIFT = 10;

export function pack({ state, slope, closed, pointer, height }: Node): number {
  return (
    (height << HEIGHT_SHIFT) |
    (slope << SLOPE_SHIFT) |
    (closed ? CLOSED_BIT : 0) |
    ((pointer - SELF) << 4) |
    STATES.indexOf(state)
  );
}

export function unpack(value: number): Node {
  return {
    state: STATES[value & 15],
    slope: (value >> SLOPE_SHIFT) & 3,
    closed: (value & CLOSED_BIT) !== 0,
    pointer: ((value & POINTER_BITS) >> 4) + SELF,
    height: value >> HEIGHT_SHIFT,
  };
}

/** Every value of a node whose pointer is self or a live port, in rising order when packed. */
export function everyNode(degree: number, maxHeight: number): Node[] {
  const nodes: Node[] = [];
  for (let height = 0; height <= maxHeight; height++)
    for (const slope of [0, 1, 2])
      for (const closed of [false, true])
        for (let pointer = SELF; pointer < degree; pointer++)
          for (const state of STATES) nodes.push({ state, slope, closed, pointer, height });
  return nodes;
}

/**
 * Holds for whatever an activation leaves. The Crash line resets a closed root and a root in a
 * state that no root may have, and Match gives all but a crash a height that agrees with its slope.
 */
export function mayFollowActivation(node: Node): boolean {
  if (isRoot(node) && node.closed) return node.state === "A";
  if (isRoot(node) && !/^([ABC]|D0)/.test(node.state)) return false;
  return node.slope === node.height % 3;
}

/** The length of `everyNode`, with or without that filter, for sizes too large to list. */
export function countValues(degree: number, maxHeight: number, reduced: boolean): number {
  return (maxHeight + 1) * (reduced ? 9 + 26 * degree : 78 * (degree + 1));
}
