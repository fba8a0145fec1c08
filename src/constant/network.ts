/** The atomic model, with Leader Election as it is and any Slope Initiation. */
import type { Coin, Node } from "../protocol/node.ts";
import type { Random } from "../random.ts";
import { type Change, carriedOver, changedGraph, tracing } from "../sim/changes.ts";
import type { Configuration } from "../sim/configuration.ts";
import { corruptNode } from "../sim/starts.ts";
import type { Graph } from "../topology/graph.ts";
import { type Components, components } from "../topology/search.ts";
import { MonitoredGate } from "./gate.ts";
import { corrupt, repoint } from "./layout.ts";
import { isCentered } from "./reading.ts";
import type { Scene, Site, Variant } from "./variant.ts";

export interface Coins {
  readonly election: Coin;
  readonly slope: Coin;
}

interface MonitoredSite<Memory> extends Site<Memory> {
  readonly gate: MonitoredGate;
}

export class Network<Memory extends object> implements Scene<Memory> {
  readonly variant: Variant<Memory>;
  graph: Graph;
  parts: Components;
  sites: MonitoredSite<Memory>[] = [];
  /** Leader Election's fields, kept up to date. Every height is 0. */
  nodes: Node[] = [];
  rounds = 0;
  activations = 0;
  #watch: () => boolean = () => false;
  #slopeIsSettled = false;

  /** @param memories fresh ones unless given. The network changes them in place. */
  constructor(
    variant: Variant<Memory>,
    graph: Graph,
    nodes: Configuration,
    memories: readonly Memory[] = nodes.map(() => variant.fresh()),
  ) {
    this.variant = variant;
    this.graph = graph;
    this.parts = components(graph);
    this.#wire(nodes, memories);
  }

  /** One activation: Leader Election, then Slope Initiation. */
  step(v: number, coins: Coins): void {
    const site = this.sites[v];
    site.gate.elect(coins.election);
    this.variant.step(site, coins.slope);
    this.nodes[v] = site.gate.node;
    this.activations++;
  }

  /** @param order names every node at least once */
  playRound(order: Iterable<number>, coins: Coins): void {
    for (const v of order) this.step(v, coins);
    this.rounds++;
    this.#slopeIsSettled = this.#watch();
  }

  /** Whether each component has its leader and heights for good. Ask between rounds. */
  isStable(): boolean {
    return this.#slopeIsSettled && isCentered(this.graph, this.nodes, this.parts);
  }

  /** Gives every field of these nodes a random value. */
  corrupt(victims: Iterable<number>, random: Random): void {
    for (const v of victims) {
      const degree = this.graph.degree(v);
      this.sites[v].gate.overwrite({ ...corruptNode(random, degree), height: 0 });
      corrupt(this.variant.layout, this.sites[v].memory, random, degree);
    }
    this.noteFault();
  }

  /** Survivors keep their memory, and each pointer follows its edge or goes dead. */
  change(change: Change): void {
    const graph = changedGraph(this.graph, change);
    const { formerly, follow } = tracing(this.graph, graph);
    const nodes = carriedOver(this.graph, this.nodes, graph);
    const memories = nodes.map((_, v) => {
      const old = formerly(v);
      if (old === undefined) return this.variant.fresh();
      const { memory } = this.sites[old];
      repoint(this.variant.layout, memory, (pointer) => follow(v, pointer));
      return memory;
    });
    this.graph = graph;
    this.parts = components(graph);
    this.#wire(nodes, memories);
  }

  /** Makes the observer forget what it has seen. Call it after writing to a site from outside. */
  noteFault(): void {
    this.nodes = this.sites.map(({ gate }) => gate.node);
    this.#watch = this.variant.watch(this);
    this.#slopeIsSettled = this.#watch();
  }

  #wire(nodes: Configuration, memories: readonly Memory[]): void {
    const { graph } = this;
    const gates = nodes.map((node, v) => new MonitoredGate(graph.name(v), node));
    this.sites = gates.map((gate, v) => {
      const around = Array.from(graph.neighbours(v));
      const portsBack = around.map((w) => graph.portTo(w, v));
      for (const [port, w] of around.entries()) gate.connect(gates[w], portsBack[port]);
      return { gate, memory: memories[v], neighbours: around.map((w) => memories[w]), portsBack };
    });
    this.noteFault();
  }
}
