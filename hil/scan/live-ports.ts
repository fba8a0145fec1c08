import { RigError } from "../../src/errors.ts";
import { noConditions } from "../agent/conditions.ts";
import { linkAgentFor } from "../agent/formats.ts";
import type { Cable } from "../cable/cable.ts";
import { TRIES } from "../cable/knock.ts";
import { Mailbox, UnreachableError } from "../cable/mailbox.ts";
import { fixedWay } from "../cable/routes.ts";
import type { Visited } from "./walk.ts";

/** A bit for each port on which a board hears the election. Nothing, if its build cannot say or it is silent. */
export async function livePorts(cable: Cable, board: Visited): Promise<number | undefined> {
  const { route, ports } = board;
  const mailbox = new Mailbox(cable, fixedWay(route));
  const began = cable.tally.lost;
  for (;;) {
    try {
      // An agent that knows of no hooks only reads.
      const agent = linkAgentFor(mailbox, 0, ports, { ...board, hooks: false });
      return (await agent.exchange(noConditions(ports))).live;
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      if (!(error instanceof UnreachableError) || cable.tally.lost - began >= TRIES)
        return undefined;
    }
  }
}
