/** How often each harmless change keeps the leader. Usage: [--kernel js|native] [runs] [topology...] */
import { parseArgs } from "node:util";
import { loadScenarios, openRig } from "../../hil/index.ts";

const {
  values: { kernel },
  positionals: [runs = "100", ...named],
} = parseArgs({
  options: { kernel: { type: "string", default: "native" } },
  allowPositionals: true,
});
const topologies =
  named.length > 0 ? named : ["line:5", "ring:5", "ring:6", "grid:3x3", "complete:4"];
const scenarios = await loadScenarios("harmless");

for (const topology of topologies) {
  const tallies = scenarios.map(({ name }) => ({ name, kept: 0, ran: 0, lost: [] }));
  for (let seed = 1; seed <= Number(runs); seed++) {
    const rig = await openRig(topology, { seed, kernel });
    for (const [index, scenario] of scenarios.entries()) {
      const { ok, skipped } = await rig.run(scenario);
      if (skipped) continue;
      tallies[index].ran++;
      if (ok) tallies[index].kept++;
      else tallies[index].lost.push(seed);
    }
    await rig.close();
  }
  console.log(`${topology} (modelled, backend virtual, ${kernel} kernel)`);
  for (const { name, kept, ran, lost } of tallies)
    console.log(
      `  ${kept}/${ran}  ${name}${lost.length > 0 ? `; not with seeds ${lost.join(" ")}` : ""}`,
    );
}
