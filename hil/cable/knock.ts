/** The questions of a scan over the links that need no operation, and so suit every build with the relay. */
import { Kind, Route } from "../../firmware/format/relay.ts";
import type { Cable } from "./cable.ts";
import { deliver, UnreachableError } from "./mailbox.ts";
import type { Packet, Ports } from "./packet.ts";
import type { Way } from "./routes.ts";

/** A route can name only so many ports of a board. */
export const ROUTED_PORTS: number = Route.End;
/** A board that has answered is given up after so many packets in a row are lost. */
export const TRIES = 60;
/** A port counts as unused once its own board has answered so many knocks, and it has answered none. */
const Rounds = { onCleanRoute: 10, onLossyRoute: 20 } as const;
/** A new mailbox counts its tags up from 1, and never gets to these. */
const Tag = { knock: 0, one: 62, other: 63 } as const;

function empty(kind: Kind, tag: number): Omit<Packet, "route"> {
  return { kind, offset: 0, tag, data: Buffer.alloc(4) };
}

/** A Fetch is always answered and changes nothing, so any number may be on their way to one board. */
async function knock(cable: Cable, route: Ports): Promise<boolean> {
  return (await cable.send({ ...empty(Kind.Fetch, Tag.knock), route })) !== undefined;
}

/**
 * Which of these ports of the board at the end of `route` have a relay behind them. The board itself gets a
 * knock in each round, so that a port is not blamed for what is lost on the way to it.
 *
 * @throws UnreachableError if the board itself stops answering
 */
export async function answeringPorts(
  cable: Cable,
  route: Ports,
  ports: readonly number[],
  signal?: AbortSignal,
): Promise<number[]> {
  let silent = ports;
  let wanted: number = Rounds.onCleanRoute;
  for (let rounds = 0, lost = 0; silent.length > 0 && rounds < wanted; ) {
    signal?.throwIfAborted();
    const routes = [route, ...silent.map((port) => [...route, port])];
    const [reached, ...answered] = await Promise.all(routes.map((each) => knock(cable, each)));
    silent = silent.filter((_, index) => !answered[index]);
    if (reached) [rounds, lost] = [rounds + 1, 0];
    else if (++lost < TRIES) wanted = Rounds.onLossyRoute;
    else throw new UnreachableError(`none of ${TRIES} packets to it was answered`);
  }
  return ports.filter((port) => !silent.includes(port));
}

/** Whether two ways end at one board. A board remembers only the latest tag, by whichever way it came. */
export async function isOneBoard(cable: Cable, one: Way, other: Way): Promise<boolean> {
  await deliver(cable, one, () => empty(Kind.Send, Tag.one), TRIES);
  await deliver(cable, other, () => empty(Kind.Send, Tag.other), TRIES);
  return (await deliver(cable, one, () => empty(Kind.Fetch, Tag.other), TRIES)).kind === Kind.Fetch;
}
