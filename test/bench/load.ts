import { sleep } from "../../hil/clock.ts";
import { periodOf } from "../../hil/rig/rig.ts";

/** Boards run unpaced for about 60 T after an election. */
const CALMING_PERIODS = 80;

/** The busiest board's load while `job` runs, in per cent. */
export async function loadDuring(network, rig, job) {
  const busy = () => rig.boards.map((_, board) => network.probe(board).busyMs);
  const [before, start] = [busy(), network.clock.now()];
  await job();
  const ms = network.clock.now() - start;
  return Math.max(...busy().map((after, board) => (100 * (after - before[board])) / ms));
}

/** The same for a rig that has just become stable, once it is calm, with no host polling it. `rig` is a started session's, which has the real T. */
export async function loadAtRest(network, rig, periods) {
  await sleep(network.clock, CALMING_PERIODS * periodOf(rig));
  return loadDuring(network, rig, () => sleep(network.clock, periods * periodOf(rig)));
}
