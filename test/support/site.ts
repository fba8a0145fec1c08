/** Virtual boards that got a key over USB, and are then updated through the first one's cable. */
import { crc32 } from "node:zlib";
import { z } from "zod";
import { benchOn, virtualNetwork } from "../../hil/backends/virtual.ts";
import { Site } from "../../hil/cable/site.ts";
import { sleep } from "../../hil/clock.ts";
import { buildName } from "../../hil/flash/build-name.ts";
import { flashAll } from "../../hil/flash/flash.ts";
import { bundleFor } from "../../hil/flash/image.ts";
import { rigFromGraph } from "../../hil/rig/from-graph.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { Session } from "../../hil/session.ts";
import { standIn } from "../../hil/virtual/espruino/stand-in.ts";
import { below, seeded } from "../../src/random.ts";
import { loadTopology } from "../../src/topology/load.ts";

export const nameOf = (program) => buildName(crc32(program));

/** Flashes a session's boards over USB. The other consoles stay, to tell the truth about their boards. */
export async function installed(session, options) {
  const desk = session.bench.rig;
  await session.start(options);
  await session.untilStable(session.patienceMs);
  const rig = {
    ...desk,
    boards: desk.boards.map((board, index) => (index > 0 ? { ...board, through: 0 } : board)),
  };
  const { consoles } = session;
  const site = new Site(rig, consoles);
  const old = await bundleFor(desk.boards[0].profile, true, undefined, options.kernel);
  const ask = (expression) =>
    Promise.all(consoles.map((console) => console.evaluate(expression, z.unknown())));
  return {
    session,
    site,
    old,
    /** The same firmware, as another build. */
    next: (ending = "") => `${old};${ending}`,
    ask,
    /** What each board runs for good, by its own console. */
    builds: async () =>
      (await ask("global.SN&&!global.SN_TRIAL&&SN_BUILD")).map((crc) =>
        crc ? buildName(crc) : "none",
      ),
    update: (more) => flashAll(rig, consoles, { key: options.key, site, ...more }),
  };
}

export async function virtualSite(topology, { board, seed = "1", ...options }) {
  const rig = rigFromGraph((await loadTopology(topology, seed)).graph, board && profileFor(board));
  const machines = [];
  const network = virtualNetwork(rig, seed, false, (...args) => {
    machines.push(standIn(...args));
    return machines.at(-1);
  });
  const storages = machines.map(({ interpreter }) => interpreter.storage);
  const { clock } = network;

  function cutPower(index, then = () => {}) {
    network.setPower(index, false);
    then();
    clock.after(700, () => network.setPower(index, true));
  }

  return {
    ...(await installed(new Session(benchOn(network, rig)), options)),
    network,
    machines,
    storages,
    cutPower,
    files: () =>
      storages.map((storage) => storage.list().map((name) => [name, storage.read(name)])),

    async restartAll() {
      for (const index of machines.keys()) cutPower(index);
      await sleep(clock, 2500);
    },

    /** Damages this share of the frames and packets on every wire, in both directions. */
    loseOnWires(share) {
      const random = seeded(seed, "wires");
      for (const { outgoing } of machines.flatMap(({ uarts }) => uarts)) {
        const send = outgoing?.send.bind(outgoing);
        if (!send) continue;
        outgoing.send = (data, ...rest) => {
          const at = below(random, data.length);
          send(random() < share ? data.slice(0, at) + data.slice(at + 1) : data, ...rest);
        };
      }
    },

    /**
     * Cuts a board's power in the middle of the first change to its Storage that `isDue` picks. An erasure
     * does not happen, and a write leaves its first half. Gives a function that tells whether it came to that.
     */
    cutPowerAt(index, isDue) {
      const storage = storages[index];
      const [write, erase] = [storage.write.bind(storage), storage.erase.bind(storage)];
      let state = "armed";
      const isCut = (...change) => {
        if (state !== "armed" || !isDue(...change)) return false;
        state = "dying";
        clock.after(0, () => cutPower(index, () => (state = "over")));
        return true;
      };
      storage.erase = (name) => {
        if (storage.read(name) === undefined || state === "dying" || isCut("erase", name)) return;
        erase(name);
      };
      storage.write = (name, data, offset, size) => {
        if (state === "dying") return true;
        const half = data.slice(0, data.length >> 1).padEnd(data.length, "\xff");
        return write(name, isCut("write", name, offset) ? half : data, offset, size);
      };
      return () => state === "over";
    },
  };
}

/** Each change that an update makes to Storage, in order. The labels of the second update differ from the first's. */
export const STAGES = {
  "making the file": (act, name, at) => act === "write" && /\.js/.test(name) && at === 0,
  "a piece": (act, _, at) => act === "write" && at > 5000,
  "writing the trial's label": (act, name) => act === "write" && name === "slopenet.try",
  "erasing the trial's label": (act, name) => act === "erase" && name === "slopenet.try",
  "writing the new label": (act, name) => act === "write" && /\.ok/.test(name),
  "erasing the old label": (act, name) => act === "erase" && /\.ok/.test(name),
  "erasing the old program": (act, name) => act === "erase" && /\.js/.test(name),
};
