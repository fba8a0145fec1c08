/** The state byte: all that a neighbour sees of a node, its height aside. */
import { STATES, type View } from "./node.ts";

const POINTERS = ["self", "me", "other"] as const;

/** 3 slopes x 13 states x 3 pointers x open or closed. */
export const STATE_BYTES = 234;

/** 78 x slope + 6 x state + 2 x pointer + closed. */
export function encodeByte(view: View): number {
  return (
    78 * view.slope +
    6 * STATES.indexOf(view.state) +
    2 * POINTERS.indexOf(view.pointer) +
    (view.closed ? 1 : 0)
  );
}

/** Every byte means something: one past the 234 is a crash at slope 0. */
export function decodeByte(byte: number, height: number): View {
  if (byte >= STATE_BYTES) return { state: "A", slope: 0, closed: true, pointer: "self", height };
  return {
    state: STATES[Math.floor(byte / 6) % 13],
    slope: Math.floor(byte / 78),
    closed: byte % 2 === 1,
    pointer: POINTERS[Math.floor(byte / 2) % 3],
    height,
  };
}
