/** The tape machine on top of the real election, and an observer's account of how it recovers. */
import { isRoot, parentPort } from "../protocol/node.ts";
import { configurationOf, viewsAt } from "../sim/configuration.ts";
import type { Setup } from "../sim/setup.ts";
import { type Observer, Simulation, type Turn } from "../sim/simulation.ts";
import type { Graph } from "../topology/graph.ts";
import { BACK, type Cell, IDLE, type Site } from "./cell.ts";
import { type Control, controlOf } from "./control.ts";
import { type Program, START } from "./program.ts";
import { isHead, moveToken } from "./token.ts";

export interface TapeSetup extends Setup {
  /** By node number. The run changes the cells. */
  readonly cells: readonly Cell[];
  readonly inputs: readonly number[];
  /** How many more times the program runs after its first clean run. */
  readonly restarts: number;
  readonly maxRounds: number;
  /** Other rules to run in place of the machine's. */
  readonly move?: typeof moveToken;
}

/**
 * `timed-out`: the clock cut a clean run short. `unsteady`: an output changed after the first clean
 * run, or a second head appeared. `unfinished`: the rounds ran out.
 */
export type Verdict = "steady" | "timed-out" | "unsteady" | "unfinished";

export interface TapeRun {
  readonly verdict: Verdict;
  readonly rounds: number;
  /** The round after which the tree was final, each tree had one head, and the outputs were final. */
  readonly treeRound?: number;
  readonly oneHeadRound?: number;
  readonly outputRound?: number;
  /** The length of the longest clean run, in instructions. */
  readonly sweeps: number;
  readonly outputs: readonly number[];
}

/** One component's runs. A run is clean if it began when the tree was final and had one head. */
interface Tally {
  clean: boolean;
  sweeps: number;
  commits: number;
}

class Machine implements Observer {
  verdict: Verdict = "unfinished";
  readonly milestones: { treeRound?: number; oneHeadRound?: number; outputRound?: number } = {};
  sweeps = 0;
  private readonly sites: readonly Site[];
  private readonly control: Control;
  private tallies: Tally[] = [];

  constructor(
    graph: Graph,
    private readonly program: Program,
    private readonly setup: TapeSetup,
  ) {
    const { cells, inputs } = setup;
    this.control = controlOf(program);
    this.sites = cells.map((cell, v) => ({
      cell,
      input: inputs[v],
      neighbours: Array.from(graph.neighbours(v), (w) => cells[w]),
      portsBack: Array.from(graph.neighbours(v), (_, port) => graph.reversePort(v, port)),
    }));
  }

  begin(simulation: Simulation): void {
    const length = simulation.parts.count;
    this.tallies = Array.from({ length }, () => ({ clean: false, sweeps: 0, commits: 0 }));
    this.round(simulation);
  }

  turn({ parts }: Simulation, { v, node, neighbours }: Turn): void {
    const site = this.sites[v];
    const { cell } = site;
    const { token, output } = cell;
    const { address } = cell.message;
    cell.parent = parentPort(node, neighbours);
    (this.setup.move ?? moveToken)(site, isRoot(node), this.control);

    if (this.milestones.oneHeadRound === undefined) return;
    const tally = this.tallies[parts.of[v]];
    if (tally.commits > 0 && cell.output !== output) this.verdict = "unsteady";
    if (!isRoot(node)) return;
    if (token === IDLE && address === START) Object.assign(tally, { clean: true, sweeps: 0 });
    if (token === BACK && tally.clean) this.sweepEnded(tally, address, cell.message.address);
  }

  round(simulation: Simulation): void {
    const { milestones, tallies } = this;
    const { rounds, nodes, parts } = simulation;
    if (milestones.treeRound === undefined && !this.hasTree(simulation)) return;
    milestones.treeRound ??= rounds;
    const heads = this.sites.filter((site, v) => isHead(site, isRoot(nodes[v])));
    if (heads.length === parts.count) milestones.oneHeadRound ??= rounds;
    else if (milestones.oneHeadRound !== undefined) this.verdict = "unsteady";
    if (tallies.every(({ commits }) => commits > 0)) milestones.outputRound ??= rounds;
    const finished = tallies.every(({ commits }) => commits > this.setup.restarts);
    if (finished && this.verdict === "unfinished") this.verdict = "steady";
  }

  private sweepEnded(tally: Tally, address: number, following: number): void {
    this.sweeps = Math.max(this.sweeps, ++tally.sweeps);
    if (this.program.instructions[address].operation === "commit") tally.commits++;
    else if (following === START) this.verdict = "timed-out";
  }

  private hasTree(simulation: Simulation): boolean {
    const { graph, nodes } = simulation;
    return (
      simulation.isStable() &&
      this.sites.every(
        ({ cell }, v) => cell.parent === parentPort(nodes[v], viewsAt(graph, nodes, v)),
      )
    );
  }
}

/** Each activation of a node runs the election and then the machine, from the very first round. */
export function runTape(graph: Graph, program: Program, setup: TapeSetup): TapeRun {
  const machine = new Machine(graph, program, setup);
  const start = configurationOf(graph, setup.start);
  const simulation = new Simulation(graph, start, { observers: [machine] });
  while (machine.verdict === "unfinished" && simulation.rounds < setup.maxRounds) {
    for (const v of setup.scheduler(graph, simulation.nodes)) simulation.step(v, setup.coin);
  }
  const { verdict, milestones, sweeps } = machine;
  const outputs = setup.cells.map(({ output }) => output);
  return { verdict, rounds: simulation.rounds, ...milestones, sweeps, outputs };
}
