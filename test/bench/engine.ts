/**
 * The fast engine against the reference, and at a million nodes. Times are CPU time.
 * Usage: [speed] [scale]
 */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { sameNode } from "../../src/protocol/node.ts";
import { simulateFast } from "../../src/sim/fast/engine.ts";
import { seededSetup } from "../../src/sim/setup.ts";
import { simulate } from "../../src/sim/simulate.ts";
import { generate } from "../../src/topology/generators.ts";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const parts = process.argv.length > 2 ? process.argv.slice(2) : ["scale", "speed"];

function timed(engine, graph, seed) {
  const setup = seededSetup(graph, seed, "fresh");
  const before = process.cpuUsage();
  const run = engine(graph, setup, 1e6);
  const { user, system } = process.cpuUsage(before);
  if (!run.stable) throw new Error("The run did not end stable.");
  return { ...run, setup, seconds: (user + system) / 1e6 };
}

const nanoseconds = ({ seconds, activations }) => (seconds * 1e9) / activations;
const describe = (run) =>
  `${run.seconds.toFixed(2)} s, ${nanoseconds(run).toFixed(1)} ns an activation`;

function verdict(what, figure, met, target) {
  console.log(`${what}: ${figure} (target ${target}: ${met ? "met" : "MISSED"})\n`);
  if (!met) process.exitCode = 1;
}

function speed() {
  const graph = generate("grid:100x100", "1");
  const [reference, fast] = [simulate, simulateFast].map((engine) => timed(engine, graph, "1"));
  const same = reference.nodes.every((node, v) => sameNode(node, fast.nodeAt(v)));
  if (!same || fast.rounds !== reference.rounds) throw new Error("The engines' runs differ.");
  console.log(`grid:100x100, seed 1, fresh to stable in ${fast.rounds} rounds`);
  console.log(`  reference  ${describe(reference)}\n  fast       ${describe(fast)}`);
  const ratio = reference.seconds / fast.seconds;
  verdict("Speed", `${ratio.toFixed(1)} times the reference`, ratio >= 20, "20");
}

function smallRuns(firstSeed) {
  const total = { seconds: 0, activations: 0 };
  for (let seed = firstSeed; seed < firstSeed + 10; seed++) {
    const run = timed(simulateFast, generate("random:10000", `${seed}`), `${seed}`);
    total.seconds += run.seconds;
    total.activations += run.activations;
  }
  return total;
}

function held() {
  // Array buffers are freed in the background, and the second collection waits for that.
  collect();
  collect();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return { live: heapUsed + arrayBuffers, rss };
}

function scale() {
  // The first batch pays for compiling, which would flatter the ratio.
  smallRuns(100);
  const small = smallRuns(1);
  const before = held();
  const graph = generate("random:1000000", "1");
  const large = timed(simulateFast, graph, "1");
  const peak = process.resourceUsage().maxRSS * 1024 - before.rss;
  const live = held().live - before.live;
  console.log(`random:10000, seeds 1 to 10  ${describe(small)}`);
  console.log(`random:1000000, seed 1       ${describe(large)}, stable in ${large.rounds} rounds`);
  const ratio = nanoseconds(large) / nanoseconds(small);
  verdict("Cost of an activation", `${ratio.toFixed(2)} times`, ratio <= 3, "3");
  const budget = 64 * graph.size + 16 * graph.edgeCount;
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
  console.log(`${graph.edgeCount} edges; graph, schedule and engine hold ${megabytes(live)}`);
  verdict("Growth of peak resident memory", megabytes(peak), peak <= budget, megabytes(budget));
}

// Scale goes first, since the process's peak memory cannot be reset.
if (parts.includes("scale")) scale();
if (parts.includes("speed")) speed();
