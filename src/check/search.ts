/**
 * Tarjan's search for strongly connected components, without recursion, over configurations that
 * are made as it goes. A move is 2 x node + coin.
 */
import type { CodeSet } from "./code-set.ts";
import { ABSENT, doubled, OpenStack } from "./open-stack.ts";
import type { Space } from "./space.ts";
import * as stepping from "./stepper.ts";

export interface Visitor {
  /** Called once for each configuration. */
  configuration(code: number, values: Int32Array): void;
  /**
   * Called for each component in which every node has a move that stays inside; no other can hold
   * a fair run. It is `open` from position `from` on, and `path()` leads to its first member.
   */
  component(open: OpenStack, from: number): void;
}

/** The fields of a frame, one frame for each configuration on the path. */
const POSITION = 0;
const LOWEST = 1;
/** A bit for each node that is known to have a move within the component. */
const MOVERS = 2;
const MOVE = 3;
/** What the moving node held before its move. */
const BEFORE = 4;
/** What coin 1 would give it, or NO_COIN. */
const OTHERWISE = 5;
const FRAME = 6;

const { NO_COIN } = stepping;

export interface Search {
  /** Visits all that `start` leads to and that has not been visited. */
  from(start: number): void;
  /** For a visitor: the codes from the start to the current configuration, both included. */
  path(): number[];
}

export function searchOf(
  space: Space,
  stepper: stepping.Stepper,
  done: CodeSet,
  visitor: Visitor,
): Search {
  const nodes = space.domains.length;
  const values = new Int32Array(nodes);
  const open = new OpenStack();
  const { step } = stepper;
  let frames = new Int32Array(FRAME * 1024);
  /** Where the current configuration's frame begins. */
  let top = 0;
  let code = 0;

  function path(): number[] {
    const above = Array.from({ length: top / FRAME }, (_, at) => frames[FRAME * at + POSITION]);
    return [...above.map((position) => open.codes[position]), code];
  }

  function from(start: number): void {
    if (done.has(start)) return;
    space.decode(start, values);
    code = start;
    visitor.configuration(code, values);
    // Most configurations lead only to finished ones, so each goes on `open` only when it must.
    let position = 0;
    let lowest = 0;
    let movers = 0;
    let move = 0;
    let otherwise = NO_COIN;
    for (;;) {
      if (move < 2 * nodes) {
        const v = move >> 1;
        const before = values[v];
        let after = otherwise;
        if ((move & 1) === 0) {
          after = step(values, v);
          otherwise = stepper.otherwise;
        }
        move += move & 1 || otherwise !== NO_COIN ? 1 : 2;
        if (after === before) {
          movers |= 1 << v;
          continue;
        }
        const next = space.moved(code, v, before, after);
        if (done.has(next)) continue;
        if (open.length === position) open.push(code);
        const seenAt = open.positionOf(next);
        if (seenAt !== ABSENT) {
          movers |= 1 << v;
          if (seenAt < lowest) lowest = seenAt;
          continue;
        }
        if (top === frames.length) frames = doubled(frames);
        frames[top + POSITION] = position;
        frames[top + LOWEST] = lowest;
        frames[top + MOVERS] = movers;
        frames[top + MOVE] = move;
        frames[top + BEFORE] = before;
        frames[top + OTHERWISE] = otherwise;
        top += FRAME;
        values[v] = after;
        code = next;
        visitor.configuration(code, values);
        position = lowest = open.length;
        movers = move = 0;
        continue;
      }

      const complete = lowest === position;
      if (complete) {
        if (movers === (1 << nodes) - 1) {
          if (open.length === position) open.push(code);
          visitor.component(open, position);
        }
        if (open.length === position) done.add(code);
        while (open.length > position) done.add(open.pop());
      }
      if (top === 0) return;
      top -= FRAME;
      move = frames[top + MOVE];
      const mover = (move - 1) >> 1;
      values[mover] = frames[top + BEFORE];
      otherwise = frames[top + OTHERWISE];
      position = frames[top + POSITION];
      code = open.codes[position];
      lowest = complete ? frames[top + LOWEST] : Math.min(lowest, frames[top + LOWEST]);
      movers = frames[top + MOVERS] | (complete ? 0 : movers | (1 << mover));
    }
  }

  return { from, path };
}
