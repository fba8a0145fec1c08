/** How often `settled` is true of a wrong result in storms, beside how often `result` alone is wrong. */
import { Command } from "commander";
import { Frame } from "../../firmware/format/frame.ts";
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { rigFromGraph } from "../../hil/rig/from-graph.ts";
import { periodOf } from "../../hil/rig/rig.ts";
import { Session } from "../../hil/session.ts";
import { wholeNumber } from "../../src/cli/command.ts";
import { below, pick, seeded } from "../../src/random.ts";
import { loadTopology } from "../../src/topology/load.ts";
import { blankTally, judge, simulatedStorm, summingApp } from "../support/settled.ts";

const { storms, faults } = new Command("bench:settled")
  .option("--storms <n>", "in the simulator, with seeds from 1", wholeNumber(0), 500)
  .option("--faults <n>", "on a ring of 5 virtual boards", wholeNumber(0), 60)
  .parse()
  .opts();
const app = await summingApp();

function show(title, tally) {
  console.log(title);
  console.table(tally);
}

function componentSize({ boards }, edges, first) {
  const part = new Set([first]);
  for (const board of part) for (const end of edges[board]) if (end) part.add(end.board);
  return boards[first].running ? part.size : undefined;
}

/** Judges each board at each poll. A fault counts as unnoticeable until a silent wire would be dropped. */
async function virtualStorm(tally) {
  const random = seeded("1", "storm");
  const rig = rigFromGraph((await loadTopology("ring:5", "")).graph);
  const session = new Session(benchOn(virtualNetwork(rig, "1", false), rig));
  await session.start({ app });
  const { inject, boards, bench } = session;
  const unnoticedMs = (Frame.DeadTicks + 1) * periodOf(bench.rig);
  const truths = boards.map(() => []);
  const times = [];
  const harms = [
    (board) => inject.scramble(board, 1 + below(random, 1e9)),
    (board) => inject.setPower(board, false),
    () => inject.setDamage(pick(random, rig.wires), { loss: 100 }),
    () => inject.restore(),
  ];
  for (let count = 0; count <= faults; count++) {
    if (count) await pick(random, harms)(below(random, boards.length));
    times.push(bench.clock.now());
    for (const [board, each] of truths.entries())
      each.push(componentSize(session, session.edges(), board));
    await session.watch(below(random, 15_000), (picture) => {
      const heard = times.findLastIndex((at) => bench.clock.now() - at > unnoticedMs);
      for (const [board, { output }] of picture.boards.entries())
        if (output) judge(tally, output, truths[board], Math.max(heard, 0));
      return false;
    });
  }
  await session.close();
}

const [simulated, virtual] = [blankTally(), blankTally()];
for (let number = 1; number <= storms; number++) await simulatedStorm(app, number, simulated);
if (storms) show(`Activations in ${storms} storms, modelled (the simulator):`, simulated);
if (faults) await virtualStorm(virtual);
if (faults) show(`Polls of boards through ${faults} faults, modelled (backend virtual):`, virtual);
