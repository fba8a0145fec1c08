/** Chooses each board type's T for each kernel, on virtual boards with a neighbour on every UART. Usage: [js|native] [type...] */
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { kernelsFor, periodNeeded } from "../../hil/flash/build-plan.ts";
import { rigFromGraph } from "../../hil/rig/from-graph.ts";
import { KERNELS, PERIOD_MS } from "../../hil/rig/kernels.ts";
import { builtInProfiles } from "../../hil/rig/profile.ts";
import { Session } from "../../hil/session.ts";
import { loadTopology } from "../../src/topology/load.ts";
import { loadAtRest } from "./load.ts";

const AIMS = {
  js: { mostLoad: 25, seeds: ["1"], fineBelowMs: 0, leastMs: 10 },
  native: {
    mostLoad: 20,
    seeds: ["1", "2", "3", "4", "5"],
    fineBelowMs: 40,
    // A board's rest does not shrink with T, so a shorter dead time would leave too few repeats of a lost frame.
    leastMs: 17,
  },
};
/** A turn waits for one poll on its way out and one on its way back, and needs time of its own. */
const POLLS_IN_A_PERIOD = 3;

async function atRest(profile, build, seed) {
  const links = profile.uarts.length;
  const { graph } = await loadTopology(links === 2 ? "ring:8" : `complete:${links + 1}`, "");
  const rig = rigFromGraph(graph, profile);
  const network = virtualNetwork(rig, seed, false);
  const session = new Session(benchOn(network, rig));
  await session.start(build);
  await session.untilStable(session.patienceMs);
  const load = await loadAtRest(network, session.bench.rig, 100);
  const { stable, sightings } = await session.untilStable(session.patienceMs);
  await session.close();
  return { load, sound: stable && !sightings.some((seen) => seen.stalling) };
}

/** The median load, or infinity unless every seed is sound. */
async function medianLoad(profile, build) {
  const loads = [];
  for (const seed of AIMS[build.kernel].seeds) {
    const { load, sound } = await atRest(profile, build, seed);
    if (!sound) return Number.POSITIVE_INFINITY;
    loads.push(load);
  }
  return loads.toSorted((a, b) => a - b)[loads.length >> 1];
}

/** The figures at this T, or nothing if it is too short. */
async function attempt(profile, build) {
  const load = await medianLoad(profile, build);
  if (load > AIMS[build.kernel].mostLoad) return undefined;
  const slow = await medianLoad({ ...profile, cpuMHz: profile.cpuMHz / 2 }, build);
  if (!Number.isFinite(slow)) return undefined;
  return { T: build.periodMs, "load, %": Math.round(load), "at half speed, %": Math.round(slow) };
}

function candidates(profile, kernel) {
  const { fineBelowMs, leastMs } = AIMS[kernel];
  const least = Math.max(leastMs, POLLS_IN_A_PERIOD * (profile.uartPollMs ?? 0));
  return Array.from({ length: PERIOD_MS.most + 1 }, (_, ms) => ms).filter(
    (ms) => ms >= least && (ms < fineBelowMs || ms % 10 === 0),
  );
}

/** Walks from the profile's own T to the shortest that will do. */
async function shortest(profile, kernel) {
  const own = periodNeeded(profile, { kernel });
  const periods = candidates(profile, kernel);
  let best;
  for (const periodMs of periods.filter((ms) => ms <= own).reverse()) {
    const figures = await attempt(profile, { kernel, periodMs });
    if (!figures) break;
    best = figures;
  }
  for (const periodMs of periods.filter((ms) => ms > own))
    best ??= await attempt(profile, { kernel, periodMs });
  return best;
}

const words = process.argv.slice(2);
/** Those that the command line names, or all if it names none. */
function named(all, nameOf) {
  const some = all.filter((each) => words.includes(nameOf(each)));
  return some.length > 0 ? some : all;
}

// The Linux interpreter's T follows from how often it looks at its ports, which is not modelled.
const modelled = builtInProfiles().filter(({ id }) => id !== "LINUX");
for (const kernel of named(KERNELS, String)) {
  const rows = {};
  for (const profile of named(modelled, ({ id }) => id)) {
    if (!kernelsFor(profile).includes(kernel)) continue;
    const own = periodNeeded(profile, { kernel });
    rows[profile.id] = { "profile's T": own, ...(await shortest(profile, kernel)) };
  }
  console.log(
    `The ${kernel} kernel, modelled on virtual boards. Seeds: ${AIMS[kernel].seeds.join(", ")}.`,
  );
  console.table(rows);
}
