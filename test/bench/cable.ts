/** What watching and tracing through one cable take, on virtual Picos. All times are modelled. */
import { planRig } from "../../hil/backends/open.ts";
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { withOneCable } from "../../hil/cable/site.ts";
import { sleep } from "../../hil/clock.ts";
import { startDiff } from "../../hil/diff/live.ts";
import { Session } from "../../hil/session.ts";

const SEED = "1";
const POLLS = 5;
const REST_MS = 3000;

async function measure(topology, kernel) {
  const rig = withOneCable(await planRig(topology, { seed: SEED, board: "PICO_R1_3" }));
  const network = virtualNetwork(rig, SEED, false);
  const session = new Session(benchOn(network, rig));
  const timed = async (job) => {
    const [began, busy] = [network.clock.now(), network.probe(0).busyMs];
    await job();
    const ms = network.clock.now() - began;
    return { ms, load: Math.round((100 * (network.probe(0).busyMs - busy)) / ms) };
  };
  const polls = (count) => async () => {
    for (let poll = 0; poll < count; poll++) await session.poll();
  };
  await session.start({ kernel });
  await session.untilStable(session.patienceMs);
  await sleep(network.clock, REST_MS);
  const alone = await timed(() => sleep(network.clock, REST_MS));
  const watched = await timed(polls(POLLS));
  await startDiff(session, { seed: SEED });
  const traced = await timed(polls(2));
  const drops = session.boards.reduce((sum, { history }) => sum + history.drops, 0);
  await session.close();
  return {
    rig: `${topology} ${kernel}`,
    "poll, ms": Math.round(watched.ms / POLLS),
    "load alone, %": alone.load,
    "watched, %": watched.load,
    "traced, %": traced.load,
    "links lost": drops,
  };
}

console.table([
  await measure("ring:8", "native"),
  await measure("ring:8", "js"),
  await measure("line:32", "native"),
]);
