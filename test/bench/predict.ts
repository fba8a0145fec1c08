/** Whether the stand-in predicts the emulator: the same scenarios on a ring of three RP2040 boards of each kind. Usage: [failovers] [kernel] */
import { planRig } from "../../hil/backends/open.ts";
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { planBuild } from "../../hil/flash/build-plan.ts";
import { Session } from "../../hil/session.ts";
import { standIn } from "../../hil/virtual/espruino/stand-in.ts";
import { readImages } from "../../hil/virtual/rp2040/images.ts";
import { emulatedPicos } from "../../hil/virtual/rp2040/pico.ts";
import { loadAtRest, loadDuring } from "./load.ts";

const FAILOVERS = Number(process.argv[2] ?? 11);
const KERNEL = process.argv[3] ?? "native";
const SEED = "1";
const WINDOW_MS = 4000;
const TOLERANCE = 0.25;

const emulator = emulatedPicos(readImages(process.env));
const rig = await planRig("ring:3", { seed: SEED, board: "ESPR_RP2040_PICO" });
const { periodMs } = planBuild(rig, { kernel: KERNEL });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function measure(machine) {
  const network = virtualNetwork(rig, SEED, false, machine);
  const session = new Session(benchOn(network, rig));
  async function settle() {
    const picture = await session.untilStable(session.patienceMs);
    if (!picture.stable) throw new Error(`The ring did not become stable: ${picture.unrest}`);
    return picture;
  }
  await session.start({ kernel: KERNEL });
  await settle();
  const atRest = await loadAtRest(network, session.bench.rig, WINDOW_MS / periodMs);
  const watched = await loadDuring(network, rig, () => session.watch(WINDOW_MS));
  const failovers = [];
  while (failovers.length < FAILOVERS) {
    const leader = Number((await settle()).leaders[0]);
    await session.inject.setPower(leader, false);
    failovers.push(await settle());
    await session.inject.setPower(leader, true);
  }
  await session.close();
  return {
    "Load at rest, %": atRest,
    "Load while watched, %": watched,
    "Failover, ms": median(failovers.map(({ ms }) => ms)),
    "Of which detection, ms": median(failovers.map(({ detectionMs }) => detectionMs)),
  };
}

const [modelled, emulated] = [await measure(standIn), await measure(emulator)];
const rows = Object.keys(modelled).map((name) => [
  name,
  {
    "stand-in": Number(modelled[name].toFixed(1)),
    emulator: Number(emulated[name].toFixed(1)),
    ratio: Number((modelled[name] / emulated[name]).toFixed(2)),
  },
]);
console.log(
  `ring:3, ${KERNEL} kernel, T = ${periodMs} ms, seed ${SEED}. Times are medians of ${FAILOVERS}.`,
);
console.table(Object.fromEntries(rows));
const agree = rows.every(([, { ratio }]) => Math.abs(ratio - 1) <= TOLERANCE);
console.log(`They ${agree ? "agree" : "do not agree"} within ${100 * TOLERANCE}%.`);
if (!agree) process.exitCode = 1;
