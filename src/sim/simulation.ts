/** The reference engine: the atomic model, run by the readable rules with no short cuts. */
import { activate } from "../protocol/activate.ts";
import { type Coin, MAX_HEIGHT, type Node, type View } from "../protocol/node.ts";
import type { Outcome } from "../protocol/rule.ts";
import type { Graph } from "../topology/graph.ts";
import { type Components, components } from "../topology/search.ts";
import { type Change, carriedOver, changedGraph } from "./changes.ts";
import { type Configuration, type NodeAt, viewsAt } from "./configuration.ts";
import { isStable } from "./stability.ts";

/** One activation, as it is shown to observers. */
export interface Turn extends Outcome {
  readonly v: number;
  readonly before: Node;
  readonly neighbours: readonly View[];
  /** Undefined unless the node drew one. */
  readonly coin: 0 | 1 | undefined;
}

/** Each method is called just after its event. */
export interface Observer {
  begin?(simulation: Simulation): void;
  turn?(simulation: Simulation, turn: Turn): void;
  round?(simulation: Simulation): void;
  change?(simulation: Simulation, change: Change): void;
}

export interface Conditions {
  readonly observers?: readonly Observer[];
  readonly maxHeight?: number;
  /** Other rules to run in place of the protocol's. */
  readonly activate?: typeof activate;
}

/** Where a run ended, from either engine. */
export interface Run {
  readonly stable: boolean;
  readonly rounds: number;
  readonly activations: number;
  readonly components: number;
  readonly nodeAt: NodeAt;
  /** If it is not the main protocol's. */
  readonly bitsPerNode?: number;
}

/** A network that is driven one turn at a time. A round ends as soon as every node has acted. */
export class Simulation {
  graph: Graph;
  parts: Components;
  nodes: Node[];
  rounds = 0;
  activations = 0;
  readonly maxHeight: number;
  readonly #observers: readonly Observer[];
  readonly #activate: typeof activate;
  #acted: Uint8Array;
  #waiting: number;

  constructor(graph: Graph, start: Configuration, conditions: Conditions = {}) {
    this.graph = graph;
    this.parts = components(graph);
    this.nodes = [...start];
    this.maxHeight = conditions.maxHeight ?? MAX_HEIGHT;
    this.#observers = conditions.observers ?? [];
    this.#activate = conditions.activate ?? activate;
    this.#acted = new Uint8Array(graph.size);
    this.#waiting = graph.size;
    for (const observer of this.#observers) observer.begin?.(this);
  }

  step(v: number, coin: Coin): void {
    const neighbours = viewsAt(this.graph, this.nodes, v);
    this.activations++;
    if (this.#observers.length > 0) this.#observedStep(v, neighbours, coin);
    else this.nodes[v] = this.#activate(this.nodes[v], neighbours, coin, this.maxHeight).node;
    if (this.#acted[v]) return;
    this.#acted[v] = 1;
    if (--this.#waiting > 0) return;
    this.rounds++;
    this.#beginRound();
    for (const observer of this.#observers) observer.round?.(this);
  }

  /** The round in progress, if any, begins again. */
  change(change: Change): void {
    const graph = changedGraph(this.graph, change);
    this.nodes = carriedOver(this.graph, this.nodes, graph);
    this.graph = graph;
    this.parts = components(graph);
    this.#acted = new Uint8Array(graph.size);
    this.#beginRound();
    for (const observer of this.#observers) observer.change?.(this, change);
  }

  isStable(): boolean {
    return isStable(this.graph, this.nodes, this.parts);
  }

  outcome(): Run & { readonly graph: Graph; readonly nodes: Configuration } {
    const { graph, nodes, rounds, activations } = this;
    const counts = { rounds, activations, components: this.parts.count };
    return { stable: this.isStable(), ...counts, graph, nodes, nodeAt: (v) => nodes[v] };
  }

  #beginRound(): void {
    this.#acted.fill(0);
    this.#waiting = this.graph.size;
  }

  #observedStep(v: number, neighbours: readonly View[], toss: Coin): void {
    const before = this.nodes[v];
    let coin: 0 | 1 | undefined;
    const noted: Coin = () => {
      coin = toss();
      return coin;
    };
    const { node, rules } = this.#activate(before, neighbours, noted, this.maxHeight);
    this.nodes[v] = node;
    const turn = { v, before, neighbours, coin, node, rules };
    for (const observer of this.#observers) observer.turn?.(this, turn);
  }
}
