/** The Interface (paper, section 2.3) as Slope Initiation meets it, with a monitor on every write. */
import { leaderElection } from "../protocol/election.ts";
import { isRootOverNonRoot, mayLower } from "../protocol/interface.ts";
import {
  type Coin,
  changed,
  crash,
  isCrash,
  isRoot,
  letter,
  type Node,
  sameNode,
  type View,
  viewOf,
} from "../protocol/node.ts";
import { electionBreach, interfaceRank, slopeBreach } from "../sim/monitors/interface.ts";

/** All that Slope Initiation knows of Leader Election at a node. It is live. */
export interface Face {
  readonly slope: number;
  readonly closed: boolean;
  readonly root: boolean;
  /** 0 at a root, else 1 to 5. */
  readonly rank: number;
  /** The paper's float flag, F. */
  readonly floating: boolean;
}

/** A write that the Interface forbids throws an InterfaceBreach. */
export interface Gate extends Face {
  /** In port order. */
  readonly neighbours: readonly Face[];
  crash(): void;
  /** Whether the node is a crash that is not under a non-root. */
  mayLower(): boolean;
  /** Takes 1 from the slope, mod 3. */
  lower(): void;
  /** Whether the node is anything but a root over a non-root. */
  mayOpen(): boolean;
  open(): void;
}

export class InterfaceBreach extends Error {
  override name = "InterfaceBreach";
}

/** The paper's variance of an edge: a - b mod 3, as -1, 0 or 1. */
export function rise(a: number, b: number): number {
  return ((a - b + 4) % 3) - 1;
}

/** Holds one node's Leader Election. Its height is always 0. */
export class MonitoredGate implements Gate {
  slope = 0;
  closed = false;
  root = false;
  rank = 0;
  floating = false;
  readonly neighbours: MonitoredGate[] = [];
  node: Node;
  /** How often Slope Initiation has crashed the node. */
  crashes = 0;
  readonly #name: string;
  readonly #views: View[] = [];
  readonly #portsBack: number[] = [];
  /** Leader Election's last turn changed nothing, and nothing in sight has changed since. */
  #asleep = false;

  constructor(name: string, node: Node) {
    this.#name = name;
    this.node = node;
    this.overwrite(changed(node, { height: 0 }));
  }

  /** Adds the next port. */
  connect(neighbour: MonitoredGate, portBack: number): void {
    this.neighbours.push(neighbour);
    this.#portsBack.push(portBack);
    this.#views.push(viewOf(neighbour.node, portBack));
  }

  /** Leader Election's half of an activation. */
  elect(coin: Coin, rules: typeof leaderElection = leaderElection): void {
    if (this.#asleep) return;
    const next = rules(this.node, this.#views, coin).node;
    if (sameNode(next, this.node)) this.#asleep = true;
    else this.#write(next, "Leader Election", electionBreach(this.node, next, this.#views));
  }

  crash(): void {
    this.crashes++;
    this.#slopeWrite(crash(this.node));
  }

  mayLower(): boolean {
    return isCrash(this.node) && mayLower(this.node, this.#views);
  }

  lower(): void {
    const next = changed(this.node, { slope: (this.slope + 2) % 3 });
    if (isCrash(this.node)) this.#slopeWrite(next);
    else this.#write(next, "Slope Initiation", "lowered a node that is not a crash");
  }

  mayOpen(): boolean {
    return !isRootOverNonRoot(this.node, this.#views);
  }

  open(): void {
    if (this.closed) this.#slopeWrite(changed(this.node, { closed: false }));
  }

  /** Goes round the monitor, as a fault does. */
  overwrite(node: Node): void {
    this.node = node;
    this.slope = node.slope;
    this.closed = node.closed;
    this.root = isRoot(node);
    this.rank = interfaceRank(node);
    this.floating = letter(node) === "F";
    this.#asleep = false;
    for (let port = 0; port < this.neighbours.length; port++) {
      const neighbour = this.neighbours[port];
      neighbour.#views[this.#portsBack[port]] = viewOf(node, port);
      neighbour.#asleep = false;
    }
  }

  #slopeWrite(next: Node): void {
    this.#write(next, "Slope Initiation", slopeBreach(this.node, next, this.#views));
  }

  #write(next: Node, who: string, breach: string | undefined): void {
    if (breach) throw new InterfaceBreach(`At ${this.#name}, ${who} ${breach}.`);
    this.overwrite(next);
  }
}
