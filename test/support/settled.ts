/** Storms in the simulator, in which each result is held against the sum over its node's component. */
import { fileURLToPath } from "node:url";
import { loadApp } from "../../firmware/build/app/load.ts";
import { appOnTree } from "../../src/apps/simulated.ts";
import { namesOf } from "../../src/model/changes.ts";
import { OBLIVIOUS_SCHEDULERS } from "../../src/model/schedulers.ts";
import { SimulatedFaults } from "../../src/model/simulated-faults.ts";
import { Simulation } from "../../src/model/simulation.ts";
import { below, pick, seeded } from "../../src/random.ts";
import { loadTopology } from "../../src/topology/load.ts";
import { hopCounts, UNREACHED } from "../../src/topology/search.ts";

export const summingApp = () =>
  loadApp(fileURLToPath(new URL("../data/settled.ts", import.meta.url)));

export function blankTally() {
  const row = () => ({ right: 0, unnoticeable: 0, stale: 0, "half-made": 0 });
  return { result: row(), settled: row() };
}

/**
 * A wrong result is `unnoticeable` if it was right at some time since the latest fault of which news can have
 * come, `stale` if it was right only before that fault, and `half-made` if it never was in this storm.
 *
 * @param truths the right result after each fault so far
 */
export function judge(tally, [result, settled], truths, latestHeard) {
  const at = truths.lastIndexOf(result);
  const wrong = at < 0 ? "half-made" : at < latestHeard ? "stale" : "unnoticeable";
  const kind = at === truths.length - 1 ? "right" : wrong;
  tally.result[kind]++;
  if (settled) tally.settled[kind]++;
}

const FAULTS = ["corrupt", "reboot", "power-off", "power-on", "cut", "heal"];
const FAULTS_A_STORM = 10;

/** Judges each node after each of its activations. News can travel one hop in each. */
export async function simulatedStorm(program, number, tally) {
  const seed = String(number);
  const random = seeded(seed, "storm");
  const size = 4 + (number % 12);
  const shape = ["random", "ring", "line"][Math.floor(number / 12) % 3];
  const { graph } = await loadTopology(`${shape}:${size}`, seed);
  const names = namesOf(graph);
  // No two sets of nodes have the same sum, even with some nodes counted twice.
  const share = (name) => 4 ** names.indexOf(name);
  const inputs = new Map(names.map((name) => [name, share(name) - 1]));
  const protocol = appOnTree(program, { seed, inputs });
  const { memory } = protocol;
  const start = (v) =>
    number % 5 < 2 ? memory.fresh(graph.degree(v)) : memory.corrupt(graph.degree(v), () => random);
  const nodes = new Map(names.map((name) => [name, { truths: [], heard: 0, felt: 0 }]));
  const neighbours = ({ graph }, v) => Array.from(graph.neighbours(v), (w) => graph.name(w));
  const turn = (network, { v, node }) => {
    const own = nodes.get(network.graph.name(v));
    const news = neighbours(network, v).map((name) => nodes.get(name).heard);
    own.heard = Math.max(own.heard, own.felt, ...news);
    judge(tally, protocol.outputOf(node).output, own.truths, own.heard);
  };
  const simulation = new Simulation(protocol, graph, start, [{ turn }]);
  const faults = new SimulatedFaults(memory, graph, random);
  const drive = { scheduler: OBLIVIOUS_SCHEDULERS.random(random), coin: () => below(random, 2) };
  for (let count = 0; count <= FAULTS_A_STORM; count++) {
    const fault = pick(random, simulation.graph.size > 1 ? FAULTS : ["power-on"]);
    const changes = count ? faults.changesFor({ fault, board: "random", wire: "random" }) : [];
    for (const change of changes) simulation.change(change);
    const present = namesOf(simulation.graph);
    for (const [name, own] of nodes) {
      const v = present.indexOf(name);
      const hops = v < 0 ? [] : hopCounts(simulation.graph, [v]);
      const part = present.filter((_, w) => v >= 0 && hops[w] !== UNREACHED);
      own.truths.push(v < 0 ? undefined : part.reduce((sum, each) => sum + share(each), 0));
      const around = v < 0 ? "off" : neighbours(simulation, v).sort().join();
      const isHit = changes.some((change) => change.nodes?.some(([each]) => each === name));
      if (isHit || around !== own.around) own.felt = count;
      own.around = around;
    }
    // From no pause at all to several times what recovery takes.
    for (let rounds = below(random, 2 ** (1 + below(random, 8))); rounds > 0; rounds--)
      simulation.playRound(drive);
  }
}
