/** Chooses routes from the wiring alone, since the host is most needed when the tree is broken. */
import { Route } from "../../firmware/format/relay.ts";
import { linksOf, type WireEnd, type Wiring } from "../../src/model/wiring.ts";
import type { Clock } from "../clock.ts";
import { MOST_WIRES, type Ports } from "./packet.ts";

/** How packets get to one board. */
export interface Way {
  /** The best route for the next try. There is none if every one leads through a board that is down. */
  route(): Ports | undefined;
  note(route: Ports, answered: boolean): void;
}

export function fixedWay(route: Ports): Way {
  return { route: () => route, note: () => {} };
}

/** The wires that can carry packets. A route has no number for a board's eighth port. */
export function routable(wiring: Wiring): Wiring {
  return linksOf(wiring, (near, far) => Math.max(near.port, far.port) < Route.End);
}

/** Suspicion of a wire halves in this time, so one that has been mended is used again. */
const HALF_LIFE_MS = 10_000;

/** The routes from one board with a cable. A wire on which packets were lost counts as longer. */
export class Routes {
  private readonly suspicions = new Map<WireEnd, { weight: number; at: number }>();

  /** @param isDown whether a board is known to relay nothing, as when the host has cut its power */
  constructor(
    private readonly wiring: Wiring,
    private readonly first: number,
    private readonly clock: Clock,
    private readonly isDown: (board: number) => boolean = () => false,
  ) {}

  wayTo(board: number): Way {
    return {
      route: () => this.shortest(board),
      note: (route, answered) => {
        for (const wire of this.wiresOf(route)) {
          if (answered) this.suspicions.delete(wire);
          else
            this.suspicions.set(wire, {
              weight: 1 + 2 * this.suspicionOf(wire),
              at: this.clock.now(),
            });
        }
      },
    };
  }

  /** Each wire of a route, by its far end. */
  wiresOf(route: Ports): WireEnd[] {
    let board = this.first;
    return route.map((port) => {
      const end = this.wiring[board][port] as WireEnd;
      board = end.board;
      return end;
    });
  }

  private suspicionOf(wire: WireEnd): number {
    const { weight = 0, at = 0 } = this.suspicions.get(wire) ?? {};
    return Math.min(weight, 1000) * 0.5 ** ((this.clock.now() - at) / HALF_LIFE_MS);
  }

  /** Bellman and Ford's rounds, each of which allows one more wire, so no route is too long. */
  private shortest(target: number): Ports | undefined {
    if (this.isDown(this.first)) return undefined;
    const best = new Map([[this.first, { cost: 0, route: [] as Ports }]]);
    let improved = new Map(best);
    for (let wires = 0; wires < MOST_WIRES && improved.size > 0; wires++) {
      const from = improved;
      improved = new Map();
      for (const [board, { cost, route }] of from) {
        if (board === target || this.isDown(board)) continue;
        for (const [port, end] of this.wiring[board].entries()) {
          const further = end ? cost + 1 + this.suspicionOf(end) : Infinity;
          if (!end || further >= (best.get(end.board)?.cost ?? Infinity)) continue;
          for (const found of [best, improved])
            found.set(end.board, { cost: further, route: [...route, port] });
        }
      }
    }
    return best.get(target)?.route;
  }
}
