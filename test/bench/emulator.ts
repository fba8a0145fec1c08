/** CPU seconds for an emulated second of one RP2040, beside rp2040js's own core. Needs ESPRUINO_RP2040 and RP2040_BOOTROM. Usage: [kernel] */
import { z } from "zod";
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { sleep } from "../../hil/clock.ts";
import { rigFromGraph } from "../../hil/rig/from-graph.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { Session } from "../../hil/session.ts";
import { readImages } from "../../hil/virtual/rp2040/images.ts";
import { emulatedPicos } from "../../hil/virtual/rp2040/pico.ts";
import { generate } from "../../src/topology/generators.ts";

const KERNEL = process.argv[2] ?? "native";
const images = readImages(process.env);
const rig = rigFromGraph(generate("line:2", ""), profileFor("ESPR_RP2040_PICO"));

async function cost(clock, ms) {
  const before = process.cpuUsage();
  await sleep(clock, ms);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / ms / rig.boards.length;
}

/** The stock core is slow and needs no warming up, so it is timed for less long. */
async function measure(shortCuts, ms) {
  const bench = benchOn(virtualNetwork(rig, "1", false, emulatedPicos(images, shortCuts)), rig);
  const session = new Session(bench);
  await session.start({ kernel: KERNEL });
  await session.untilStable(session.patienceMs);
  await sleep(bench.clock, ms);
  const electing = await cost(bench.clock, ms);
  const spin = "setInterval(()=>{for(var i=0,x;i<1e3;i++)x=Math.sin(i)+[i].join()},1)";
  await Promise.all(session.consoles.map((console) => console.evaluate(spin, z.unknown())));
  await sleep(bench.clock, ms / 2);
  const busy = await cost(bench.clock, ms / 2);
  await session.close();
  return { "running the election": electing, "always busy": busy };
}

const ours = await measure({}, 8000);
const stock = await measure({ compile: false, nap: false }, 600);
console.table(
  Object.fromEntries(
    Object.keys(ours).map((load) => [
      load,
      {
        slopenet: ours[load].toFixed(2),
        "stock core": stock[load].toFixed(2),
        ratio: (stock[load] / ours[load]).toFixed(1),
      },
    ]),
  ),
);
console.log(
  `CPU seconds for an emulated second of one board (measured, backend rp2040, line:2, ${KERNEL} kernel)`,
);
