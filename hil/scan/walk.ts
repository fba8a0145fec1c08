/** Finds the boards behind one cable and their wires, breadth first. */
import { RigError } from "../../src/errors.ts";
import type { WireEnd, Wiring } from "../../src/model/wiring.ts";
import { counted } from "../../src/text.ts";
import type { Cable } from "../cable/cable.ts";
import { type Description, describe } from "../cable/describe.ts";
import { answeringPorts, isOneBoard, ROUTED_PORTS, TRIES } from "../cable/knock.ts";
import { Mailbox } from "../cable/mailbox.ts";
import { MOST_WIRES, type Ports } from "../cable/packet.ts";
import { fixedWay, type Way } from "../cable/routes.ts";

/** How often a board is asked whose answer does not fit the wires that are known. */
const ASKINGS = 3;
const MOST_PORTS = ROUTED_PORTS + 1;

export interface Visited extends Description {
  /** A shortest one. */
  readonly route: Ports;
}

export interface Walked {
  /** In order of their distance, from the one with the cable on. */
  readonly boards: readonly Visited[];
  /** A port may be wired to its own board, or to itself. */
  readonly wiring: Wiring;
  /** Ports behind which something relays packets, but did not say what it is. */
  readonly failures: readonly { readonly end: WireEnd; readonly reason: string }[];
}

export interface WalkOptions {
  readonly mostBoards: number;
  readonly signal?: AbortSignal;
  readonly note: (line: string) => void;
}

/** Whether a packet can be sent out of this port of a board. */
export function canLeave({ route }: Visited, port: number): boolean {
  return route.length < MOST_WIRES && port < ROUTED_PORTS;
}

class Walk implements Walked {
  readonly boards: Visited[] = [];
  readonly wiring: (WireEnd | undefined)[][] = [];
  readonly failures: { end: WireEnd; reason: string }[] = [];

  constructor(
    private readonly cable: Cable,
    private readonly options: WalkOptions,
  ) {}

  async run(): Promise<Walked> {
    const { boards, options } = this;
    this.add(await this.ask([]));
    for (let from = 0, wires = 1; from < boards.length; wires++) {
      const to = boards.length;
      // Any two of these may lead to one board, which keeps one request. So they are followed in turn.
      for (const end of await this.answeringEnds(from)) {
        if (this.wiring[end.board][end.port]) continue;
        await this.follow(end).catch((error: unknown) => {
          if (!(error instanceof RigError)) throw error;
          this.failures.push({ end, reason: error.message });
        });
        if (boards.length > options.mostBoards) {
          throw new RigError(
            `The network has more than ${counted(options.mostBoards, "board")}, which is the most that a rig may have.`,
          );
        }
      }
      if (boards.length > to)
        options.note(`Found ${counted(boards.length, "board")} within ${counted(wires, "wire")}.`);
      from = to;
    }
    return this;
  }

  /** Knocks at every unexplored port of the boards from number `from` on, all at once. */
  private async answeringEnds(from: number): Promise<WireEnd[]> {
    const jobs = this.boards.slice(from).map(async (visited, index) => {
      const { route, serial } = visited;
      const board = from + index;
      const open = this.wiring[board].flatMap((far, port) =>
        !far && canLeave(visited, port) ? [port] : [],
      );
      const ports = await answeringPorts(this.cable, route, open, this.options.signal).catch(
        (error: unknown) => {
          if (!(error instanceof RigError)) throw error;
          const where = `${counted(route.length, "wire")} from the cable`;
          throw new RigError(
            `Chip ${serial}, ${where}, failed during the scan: ${error.message}. Check the boards and wires on the way, and scan again.`,
          );
        },
      );
      return ports.map((port) => ({ board, port }));
    });
    await Promise.allSettled(jobs);
    return (await Promise.all(jobs)).flat();
  }

  private async follow(near: WireEnd): Promise<void> {
    const route = [...this.boards[near.board].route, near.port];
    // A packet that is very late can leave its answer for the next mailbox. That answer names a port that is taken.
    for (let asking = 0; asking < ASKINGS; asking++) {
      const visited = await this.ask(route);
      const { port } = visited;
      if (port >= visited.ports) continue;
      const board = (await this.recognise(visited)) ?? this.add(visited);
      if (this.wiring[board][port] || port >= this.boards[board].ports) continue;
      this.wiring[near.board][near.port] = { board, port };
      this.wiring[board][port] = near;
      return;
    }
    throw new RigError("it names a port that it does not have, or that has another wire");
  }

  private async ask(route: Ports): Promise<Visited> {
    const description = await describe(new Mailbox(this.cable, this.wayBy(route)), TRIES);
    if (description.ports > MOST_PORTS)
      throw new RigError(`it claims ${counted(description.ports, "port")}`);
    return { ...description, serial: description.serial.toLowerCase(), route };
  }

  /** A serial seen before closes a loop, unless two chips give the same one. */
  private async recognise({ serial, route }: Visited): Promise<number | undefined> {
    for (const [board, seen] of this.boards.entries()) {
      if (seen.serial !== serial) continue;
      if (await isOneBoard(this.cable, this.wayBy(seen.route), this.wayBy(route))) return board;
    }
    return undefined;
  }

  private add(visited: Visited): number {
    this.wiring.push(Array(visited.ports).fill(undefined));
    return this.boards.push(visited) - 1;
  }

  private wayBy(route: Ports): Way {
    return { ...fixedWay(route), note: () => this.options.signal?.throwIfAborted() };
  }
}

export function walk(cable: Cable, options: WalkOptions): Promise<Walked> {
  return new Walk(cable, options).run();
}
