import { noConditions } from "../agent/conditions.ts";
import { presumedAgent } from "../agent/formats.ts";
import type { Cable } from "../cable/cable.ts";
import type { Visited } from "./walk.ts";

/** A bit for each port on which a board hears the election, if the board can be asked. */
export async function livePorts(cable: Cable, board: Visited): Promise<number | undefined> {
  if (board.route.length > 0 || board.format !== 1) return undefined;
  return (await presumedAgent(cable.console).exchange(noConditions(board.ports))).live;
}
