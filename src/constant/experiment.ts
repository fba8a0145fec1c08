/** `slopenet sim --slope`: one run with another Slope Initiation. */
import { InputError } from "../errors.ts";
import { leaderElection } from "../protocol/election.ts";
import { seeded } from "../random.ts";
import { changedGraph, describeChange } from "../sim/changes.ts";
import { configurationOf } from "../sim/configuration.ts";
import { changesOf, type Experiment, startOf } from "../sim/experiment.ts";
import { anySetup, seededCoin } from "../sim/setup.ts";
import type { Run } from "../sim/simulation.ts";
import { counted } from "../text.ts";
import type { Graph } from "../topology/graph.ts";
import { corrupt, sizeOf } from "./layout.ts";
import { Network } from "./network.ts";
import { withHeights } from "./reading.ts";
import { settle } from "./settle.ts";
import { VARIANTS } from "./variants.ts";

export interface VariantRun extends Run {
  /** The one that the changes left. */
  readonly graph: Graph;
  readonly engine: "reference";
  readonly bitsPerNode: number;
  readonly pointersPerNode: number;
  /** The round since which leaders and heights have been final, or null if it is not stable. */
  readonly electedRound: number | null;
}

export function runVariant(
  graph: Graph,
  name: keyof typeof VARIANTS,
  experiment: Experiment,
): VariantRun {
  const { variant, maxNodes, maxEdges } = VARIANTS[name];
  const { seed, start, scheduler, coinBias, maxRounds } = experiment;
  const refuse = (why: string | undefined, when = ""): void => {
    if (why) throw new InputError(`--slope ${name} cannot run${when}: ${why}.`);
  };
  const excess = ({ size, edgeCount }: Graph): string | undefined =>
    size > maxNodes || edgeCount > maxEdges
      ? `it would take too long on more than ${counted(maxNodes, "node")} or ${counted(maxEdges, "edge")}, and this graph has ${counted(size, "node")} and ${counted(edgeCount, "edge")}. Use --slope log`
      : undefined;

  refuse(excess(graph));
  const changes = changesOf(graph, experiment);
  let coming = graph;
  for (const change of changes) {
    coming = changedGraph(coming, change);
    refuse(excess(coming), ` after ${describeChange(change)}`);
  }

  const first = startOf(graph, start);
  const setup = anySetup(graph, seed, first, scheduler, coinBias, leaderElection);
  const random = seeded(seed, "slope start");
  const nodes = configurationOf(graph, setup.start);
  const memories = nodes.map((_, v) => {
    const memory = variant.fresh();
    if (start === "random") corrupt(variant.layout, memory, random, graph.degree(v));
    return memory;
  });
  const network = new Network(variant, graph, nodes, memories);
  refuse(variant.refusal?.(network));

  const coins = { election: setup.coin, slope: seededCoin(`${seed}/slope`, coinBias) };
  const drive = { scheduler: setup.scheduler, coins };
  const elected = settle(network, drive, maxRounds, changes, (change) =>
    refuse(variant.refusal?.(network), ` after ${describeChange(change)}`),
  );
  const final = withHeights(network.graph, network.nodes);
  const { bits, pointers } = sizeOf(variant.layout);
  return {
    graph: network.graph,
    engine: "reference",
    stable: elected !== undefined,
    rounds: network.rounds,
    activations: network.activations,
    components: network.parts.count,
    nodeAt: (v) => final[v],
    bitsPerNode: bits,
    pointersPerNode: pointers,
    electedRound: elected ?? null,
  };
}
