/** Tells a board that is silent from one that the host cannot get to. */
import { cutOff } from "../cable/site.ts";
import { farEnds, type Rig } from "../rig/rig.ts";
import type { Sighting } from "./picture.ts";
import type { RunningBoard } from "./running-board.ts";

function unreachable(rig: Rig, boards: readonly RunningBoard[]): number[] {
  const anyDown = boards.some(({ down }) => down);
  return anyDown ? cutOff(rig, (board) => boards[board].down) : [];
}

export function markUnreachable(
  rig: Rig,
  boards: readonly RunningBoard[],
  sightings: readonly Sighting[],
): Sighting[] {
  const behind = unreachable(rig, boards);
  return sightings.map((seen, board) =>
    seen === "silent" && behind.includes(board) ? "unreachable" : seen,
  );
}

/** A neighbour that answers the host, and has a link to this board. */
function hearer(
  rig: Rig,
  boards: readonly RunningBoard[],
  board: number,
): RunningBoard | undefined {
  const end = farEnds(rig)[board].find((far) => {
    const other = far && boards[far.board];
    return (
      other?.running && other.silence === undefined && (other.history.live >> (far?.port ?? 0)) & 1
    );
  });
  return end && boards[end.board];
}

/**
 * A line for each board that has power and failed its latest poll.
 *
 * @param verb what follows the name of a board that could be asked
 */
export function explainSilences(rig: Rig, boards: readonly RunningBoard[], verb = ""): string[] {
  const behind = unreachable(rig, boards);
  return boards.flatMap(({ name, index, power, silence, mute, overLinks, format }) => {
    if (power !== "on" || !silence) return [];
    if (behind.includes(index))
      return [
        `board ${name} is unreachable: every route to it leads through a board that relays nothing`,
      ];
    const neighbour = overLinks && mute && format === undefined && hearer(rig, boards, index);
    return neighbour
      ? `board ${name} is heard by board ${neighbour.name}, but answers no packet. It seems to run a build without the relay, such as slopenet 0.1.0 or one made with --no-relay: flash it once over its own cable.`
      : `board ${name}${verb}: ${silence}`;
  });
}
