/** The tape machine from corrupt starts; one in five is in an endless loop. Usage: [runs] [most nodes] */
import { trial } from "../tape/trials.ts";

const [runs = 1000, mostNodes = 9] = process.argv.slice(2).map(Number);
const groups = new Map();
for (let seed = 0; seed < runs; seed++) {
  const name = seed % 2 === 0 ? "triangle" : "bipartite";
  const planted = seed % 5 === 0;
  const run = trial(seed, { name, mostNodes, planted });
  if (run.faults.length > 0) {
    console.error(`seed ${seed}: ${run.faults.join(", ")}`);
    process.exitCode = 1;
  }
  const title = `${name}, ${planted ? "planted loop" : "random"}`;
  groups.set(title, [...(groups.get(title) ?? []), run]);
}

console.log(`2 to ${mostNodes} nodes (measured, simulator)`);
console.table(
  Array.from(groups, ([start, results]) => {
    const rounds = results.map((run) => run.outputRound).sort((a, b) => a - b);
    return {
      start,
      runs: results.length,
      failed: results.filter((run) => run.faults.length > 0).length,
      "median rounds to output": rounds[rounds.length >> 1],
      most: rounds.at(-1),
    };
  }),
);
