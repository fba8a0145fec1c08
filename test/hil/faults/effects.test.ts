/** A fault that did nothing would pass every scenario, so each is shown to take effect. */
import { expect, test } from "vitest";
import { portRegister, Reg, Row, registerCount } from "../../../firmware/format/registers.ts";
import { wordsOf } from "../../../hil/console/reply.ts";
import { linkCounts } from "../../../hil/observe/links.ts";
import { periodOf } from "../../../hil/rig/rig.ts";
import { applyFault } from "../../../hil/scenarios/apply.ts";
import { resolveFault } from "../../../hil/scenarios/resolve.ts";
import { seeded } from "../../../src/random.ts";
import { electedRig } from "../../support/rigs.ts";

async function bench(topology) {
  const { session, picture } = await electedRig(topology);
  const { rig } = session.bench;
  const random = seeded("1", "test");
  const scene = async () => ({
    rig,
    sightings: (await session.poll()).sightings,
    edges: session.edges(),
    random,
  });
  const resolve = async (fault) => resolveFault(fault, await scene());
  const read = async (board, word, count = 1) => [
    ...wordsOf(
      (await session.boards[board].console.request((tag) => `SN.r("${tag}",${word},${count})`))
        .payload,
    ),
  ];
  return {
    session,
    picture,
    resolve,
    read,
    inject: async (fault) => applyFault(session, await resolve(fault), await scene()),
    /** How far a counter moves in two seconds. */
    async growth(board, word) {
      const [before] = await read(board, word);
      await session.watch(2000);
      return (await read(board, word))[0] - before;
    },
  };
}

test("set-state, flip and corrupt change a board's memory", async () => {
  const { session, inject, read } = await bench("line:2");
  await inject({ fault: "freeze", board: "all" });
  const node = { state: "E2", slope: 2, closed: true, height: 300 };
  await inject({ fault: "set-state", board: 0, ...node, pointer: 1 });
  expect((await session.boards[0].exchange()).node).toEqual({ ...node, pointer: 0 });
  await inject({ fault: "set-state", board: 0, pointer: "self" });
  await inject({ fault: "flip", board: 0, bit: 8 });
  expect((await session.boards[0].exchange()).node).toEqual({ ...node, pointer: -1, height: 301 });

  const before = await read(0, 0, registerCount(2));
  await inject({ fault: "corrupt", board: 0 });
  const after = await read(0, 0, registerCount(2));
  const spared = [...before.keys()].filter((word) => before[word] === after[word]);
  const reset = [Reg.Lease, Reg.Mode, Reg.Slow, Reg.Step, Reg.Safe, Reg.Hurry];
  for (const row of [Row.Damage, Row.DelayMs, Row.Rejected, Row.Echoes])
    reset.push(...[0, 1].map((p) => portRegister(row, 2, p)));
  expect(spared.filter((word) => !reset.includes(word))).toEqual([]);
});

test("a reboot is a new boot, and its noise reaches the neighbour", async () => {
  const { session, picture, inject, read } = await bench("line:2");
  const [rejected] = await read(1, portRegister(Row.Rejected, 2, 0));
  await inject({ fault: "reboot", board: 0 });
  const { sightings } = await session.untilStable(session.patienceMs);
  expect(sightings.map(({ boot }, board) => boot === picture.sightings[board].boot)).toEqual([
    false,
    true,
  ]);
  expect((await read(1, portRegister(Row.Rejected, 2, 0)))[0]).toBeGreaterThan(rejected);
});

test.each([
  { fault: "slow", board: 0, by: "300ms" },
  { fault: "delay", wire: "all", by: "40ms" },
  { fault: "loss", wire: [0, 1], rate: "50%" },
])("$fault makes for fewer activations", async (fault) => {
  const { session, inject, growth } = await bench("line:2");
  await session.watch(2000);
  const healthy = await growth(0, Reg.Steps);
  await inject(fault);
  expect(await growth(0, Reg.Steps)).toBeLessThan(healthy * 0.8);
});

test("a pause may count the link's periods, and is cut to what a board can wait", async () => {
  const { session, inject } = await bench("line:2");
  const { conditions } = session.boards[0];
  await inject({ fault: "slow", board: 0, by: "6T" });
  expect(conditions.slowMs).toBe(6 * periodOf(session.bench.rig));
  await inject({ fault: "slow", board: 0, by: "999T" });
  expect(conditions.slowMs).toBe(1000);
});

test.each(["bit-flips", "noise"])(
  "%s makes the far end reject bytes, until healed",
  async (fault) => {
    const { session, inject, growth } = await bench("line:2");
    await inject({ fault, wire: "all", rate: "30%" });
    expect(await growth(1, portRegister(Row.Rejected, 2, 0))).toBeGreaterThan(0);
    await inject({ fault: "heal" });
    await session.watch(300);
    expect(await growth(1, portRegister(Row.Rejected, 2, 0))).toBe(0);
  },
);

test("duplicates send a frame twice", async () => {
  const { session, inject } = await bench("line:2");
  const { console } = session.boards[1];
  const { device } = console.board.profile.uarts[0];
  const ask = (code) => console.request((tag) => `${code};SN.r("${tag}",${Reg.Before},1)`);
  // Long enough for the quick pace that follows an election to have ended.
  await session.watch(6000);
  await ask(`SN.n=0;${device}.on("data",function(d){SN.n+=d.length})`);
  const bytes = async () => {
    await ask("SN.n=0");
    await session.watch(2000);
    return wordsOf((await ask(`SN.R[${Reg.Before}]=SN.n`)).payload)[0];
  };
  const healthy = await bytes();
  await inject({ fault: "duplicates", wire: "all", rate: "100%" });
  expect(await bytes()).toBeGreaterThan(healthy * 1.5);
});

test("a one-way cut silences only the first board", async () => {
  const { session, inject, read } = await bench("line:2");
  await inject({ fault: "cut-one-way", wire: [1, 0] });
  await session.watch(30 * periodOf(session.bench.rig));
  const heard = async (board) => (await read(board, portRegister(Row.Heard, 2, 0)))[0] > 0;
  expect([await heard(0), await heard(1)]).toEqual([false, true]);
});

test("roles name the boards and wires that they promise", async () => {
  const { picture, resolve, inject } = await bench("ring:6");
  const heights = async (step) => {
    const { board, wire } = await resolve(step);
    return (board ?? wire).map((name) => picture.boards[name].height).sort();
  };
  for (let draw = 0; draw < 5; draw++) {
    expect(await heights({ fault: "freeze", board: "leader" })).toEqual([0]);
    expect(await heights({ fault: "freeze", board: "follower" })).not.toEqual([0]);
    expect(await heights({ fault: "freeze", board: "leaf" })).toEqual([3]);
    expect(await heights({ fault: "cut", wire: "spare" })).toEqual([2, 3]);
    expect(await heights({ fault: "partition" })).toHaveLength(3);
  }
  await inject({ fault: "power-off", board: 4 });
  expect((await resolve({ fault: "power-on", board: "random" })).board).toEqual(["4"]);
});

test("a chain is two boards, of which one is wired only to the other", async () => {
  const line = await bench("line:5");
  const { board } = await line.resolve({ fault: "power-off", board: "chain" });
  expect(["0,1", "3,4"]).toContain(board.join());
  expect(board).not.toContain(line.picture.leaders[0]);
  const ring = await bench("ring:4");
  await expect(ring.resolve({ fault: "power-off", board: "chain" })).rejects.toThrow("chain");
});

test("corrupt leaves no tally that would pass for a bad wire", async () => {
  const { session, inject } = await bench("line:2");
  await inject({ fault: "corrupt", board: "all" });
  const counts = await linkCounts(session.boards);
  expect(counts).toHaveLength(4);
  expect(Math.max(...counts.flatMap(({ rejected, echoes }) => [rejected, echoes]))).toBeLessThan(5);
});
