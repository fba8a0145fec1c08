/** The entry of a bundle that never goes to a board: it lets the build put cases to the firmware's rules. */
import { Reg } from "../format/registers.ts";
import { globals } from "./board.ts";
import { R } from "./memory.ts";
import { act, listen } from "./node.ts";
import { views } from "./rows.ts";

/** Sets the registers afresh, and gives the mask of the ports that have a neighbour. */
function meet(neighbours: number[]): number {
  R.fill(0);
  views.set(neighbours);
  return (1 << neighbours.length) - 1;
}

/** Each takes and gives words. */
const rules = {
  /** Repoints the node if its pointer is dead, and activates it. */
  act(node: number, neighbours: number[], coin: number): number {
    const live = meet(neighbours);
    R[Reg.Live] = live;
    R[Reg.Node] = node;
    R[Reg.Random] = coin << 31;
    act();
    return R[Reg.Node];
  },
  /** How a newcomer starts. */
  join(neighbours: number[]): number {
    const heard = meet(neighbours);
    R[Reg.Listen] = 1;
    listen(heard);
    return R[Reg.Node];
  },
};

export type FirmwareRules = typeof rules;

globals.RULES = rules;
