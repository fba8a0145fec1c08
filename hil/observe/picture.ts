/** What one poll of all the boards shows. */

import type { WireEnd, Wiring } from "../../src/model/wiring.ts";
import { isOver, isRoot, type State, viewOf } from "../../src/protocol/node.ts";
import { encodeByte } from "../../src/protocol/state-byte.ts";
import type { Status } from "../agent/status.ts";
import type { Rig } from "../rig/rig.ts";

/**
 * A board that is off or frozen is no part of the network. A silent one is, but cannot be seen. An
 * unreachable one cannot even be asked, since every route to it leads through a board that is down.
 */
export type Absence = "off" | "frozen" | "silent" | "unreachable";
export type Sighting = Status | Absence;

/** An entry of `final`. Every field but the name is null for a board that was not seen. */
export interface BoardState {
  readonly name: string;
  readonly state: State | null;
  readonly slope: number | null;
  readonly closed: boolean | null;
  readonly pointer: string | null;
  readonly parent: string | null;
  readonly height: number | null;
  /** The state byte, as a neighbour that the board does not point at would see it. */
  readonly byte: number | null;
  readonly absent?: Absence;
  /** Where an app runs. `error` is the latest thing that it threw, with the place in its source. */
  readonly input?: number;
  readonly output?: unknown;
  readonly error?: string;
  /** Where the app uses messages, and the setting, which is null until there is one. */
  readonly id?: number;
  readonly setting?: unknown;
}

export interface Picture {
  /** The boards' time since the last fault, or the start. */
  readonly elapsedMs: number;
  readonly stable: boolean;
  /** Why the rig is not stable. */
  readonly unrest?: string;
  /** From the last fault, or the start, to the last change. */
  readonly ms: number;
  /** The part of `ms` until the boards had noticed which wires came or went. */
  readonly detectionMs: number;
  /** The roots. When the rig is stable they are the leaders, one a component. */
  readonly leaders: readonly string[];
  readonly boards: readonly BoardState[];
  readonly sightings: readonly Sighting[];
}

export function isSeen(sighting: Sighting | undefined): sighting is Status {
  return typeof sighting === "object";
}

export function boardStates(rig: Rig, ends: Wiring, sightings: readonly Sighting[]): BoardState[] {
  return rig.boards.map(({ name }, board) => {
    const seen = sightings[board];
    if (!isSeen(seen)) {
      return {
        name,
        state: null,
        slope: null,
        closed: null,
        pointer: null,
        parent: null,
        height: null,
        byte: null,
        absent: seen,
      };
    }
    const { node } = seen;
    const nameAt = (end: WireEnd | undefined): string | null =>
      end && !isRoot(node) ? rig.boards[end.board].name : null;
    const down = ends[board].find((end, port) => {
      const other = end && sightings[end.board];
      return (seen.live >> port) & 1 && isSeen(other) && isOver(node, other.node);
    });
    return {
      name,
      state: node.state,
      slope: node.slope,
      closed: node.closed,
      pointer: nameAt(ends[board][node.pointer]),
      parent: nameAt(down),
      height: node.height,
      byte: encodeByte(viewOf(node, Number.NaN)),
      ...(seen.app && { input: seen.app.input, output: seen.app.output, error: seen.app.error }),
      ...seen.shared,
    };
  });
}
