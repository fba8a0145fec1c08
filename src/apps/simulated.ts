/** An app in the reference simulator: it takes its step in every activation of the election. */
import { InputError } from "../errors.ts";
import { isRoot } from "../protocol/node.ts";
import { below, seeded } from "../random.ts";
import type { Observer, Simulation } from "../sim/simulation.ts";
import { printable } from "../text.ts";
import type { Graph } from "../topology/graph.ts";
import { AppNetwork, type Edge } from "./network.ts";
import type { Program } from "./program.ts";
import { type AppState, blankState, corruptState } from "./state.ts";

export interface AppSetup {
  readonly seed: string;
  /** Whether the app's state starts corrupt, or as at power-up. */
  readonly corrupt: boolean;
  /** By node name. Any other node of an app that has an input gets a seeded one, from 0 to 99. */
  readonly inputs: ReadonlyMap<string, number>;
}

export interface AppOutcome {
  readonly input: number;
  readonly output: unknown;
  readonly error?: string;
}

function edgesAt(graph: Graph, v: number): Edge[] {
  return Array.from(graph.neighbours(v), (to, port) => ({
    port,
    to,
    farPort: graph.reversePort(v, port),
  }));
}

export class SimulatedApp implements Observer {
  private current: { simulation: Simulation; graph: Graph; network: AppNetwork } | undefined;

  constructor(
    private readonly program: Program,
    private readonly setup: AppSetup,
  ) {}

  begin(simulation: Simulation): void {
    const { graph } = simulation;
    const { shape } = this.program;
    const unknown = new Set(this.setup.inputs.keys());
    for (let v = 0; v < graph.size; v++) unknown.delete(graph.name(v));
    for (const name of unknown)
      throw new InputError(`--input names "${printable(name)}", which is not a node.`);
    const random = seeded(this.setup.seed, "app");
    this.adopt(simulation, (v) =>
      this.setup.corrupt
        ? corruptState(shape, graph.degree(v), random)
        : blankState(shape, graph.degree(v)),
    );
  }

  turn({ graph, nodes }: Simulation, { v }: { v: number }): void {
    this.current?.network.step(v, nodes, edgesAt(graph, v));
  }

  change(simulation: Simulation): void {
    const { graph: old, network } = this.running();
    const kept = new Map(network.states.map((state, v) => [old.name(v), state]));
    const { graph } = simulation;
    this.adopt(
      simulation,
      (v) => kept.get(graph.name(v)) ?? blankState(this.program.shape, graph.degree(v)),
    );
  }

  /** Once the election is stable: runs on until the outputs have settled, and gives the rounds taken. */
  settle(): number {
    const { simulation, graph, network } = this.running();
    const roots = [...simulation.nodes.keys()].filter((v) => isRoot(simulation.nodes[v]));
    network.unsettle();
    let rounds = 0;
    for (; !network.hasSettled(roots); rounds++)
      for (let v = 0; v < graph.size; v++) this.turn(simulation, { v });
    return rounds;
  }

  outcome(v: number): AppOutcome {
    const { simulation, network } = this.running();
    const output = network.output(v, simulation.nodes[v]);
    return { input: network.states[v].input, output, error: network.errors.get(v) };
  }

  private running(): NonNullable<SimulatedApp["current"]> {
    if (!this.current) throw new Error("The app is not part of a simulation.");
    return this.current;
  }

  private adopt(simulation: Simulation, stateOf: (v: number) => AppState): void {
    const { graph } = simulation;
    const { seed, inputs } = this.setup;
    const drawn = (name: string): number =>
      this.program.app.input ? below(seeded(seed, `input/${name}`), 100) : 0;
    const readings = simulation.nodes.map(
      (_, v) => inputs.get(graph.name(v)) ?? drawn(graph.name(v)),
    );
    const states = simulation.nodes.map((_, v) => stateOf(v));
    const network = new AppNetwork(this.program, states, (v) => readings[v]);
    this.current = { simulation, graph, network };
  }
}
