import { expect, test } from "vitest";
import { z } from "zod";
import { sleep } from "../../hil/clock.ts";
import { loadTopology } from "../../src/topology/load.ts";
import { hopCounts } from "../../src/topology/search.ts";
import { electedRig, virtualRig } from "../support/rigs.ts";

test.each(["line:1", "line:2", "ring:3", "ring:9", "grid:3x3", "complete:6", "random:12"])(
  "%s elects one leader and a shortest-path tree, and keeps them",
  async (topology) => {
    const { session, picture } = await electedRig(topology);
    const { graph } = await loadTopology(topology, "1");
    const hops = hopCounts(graph, picture.leaders.map(Number));
    expect(picture.leaders).toHaveLength(1);
    for (const [node, { height, parent }] of picture.boards.entries()) {
      expect(height).toBe(hops[node]);
      if (height === 0) expect(parent).toBeNull();
      else
        expect([graph.portTo(node, Number(parent)) >= 0, hops[Number(parent)]]).toEqual([
          true,
          height - 1,
        ]);
    }
    const later = await session.watch(20_000, (each) => !each.stable);
    expect([later.stable, later.ms, later.leaders]).toEqual([true, picture.ms, picture.leaders]);
  },
);

test("one seed gives one run, and another gives another", async () => {
  const [a, b, c] = [
    await electedRig("ring:5"),
    await electedRig("ring:5"),
    await electedRig("ring:5", { seed: "2" }),
  ];
  expect(b.picture).toEqual(a.picture);
  expect(c.picture).not.toEqual(a.picture);
});

test("with no host attached, boards start at power-up and only the leader's LED blinks", async () => {
  const { network, session, rig } = await electedRig("ring:5");
  for (const { console } of session.boards) await console.disconnect();
  for (const on of [false, true])
    for (const board of rig.boards.keys()) network.setPower(board, on);
  await sleep(network.clock, 20_000);
  const lit = rig.boards.map(() => 0);
  for (let sample = 0; sample < 100; sample++) {
    await sleep(network.clock, 50);
    for (const board of lit.keys()) lit[board] += Number(network.probe(board).led);
  }
  const { leaders } = await session.untilStable(1000);
  expect(leaders).toHaveLength(1);
  expect(lit.map((count) => count > 30 && count < 70)).toEqual(
    lit.map((_, board) => String(board) === leaders[0]),
  );
  expect(lit.filter((count) => count === 0)).toHaveLength(4);
  expect(rig.boards.map((_, board) => network.probe(board).console)).toEqual(Array(5).fill("USB"));
});

test("a missing wire is named, and never counts as stable", async () => {
  const { session } = await virtualRig("ring:4", { rewire: (wires) => wires.slice(1) });
  await session.start();
  const picture = await session.untilStable(10_000);
  expect(picture.unrest).toBe("board 0 has no link on Serial1, which should reach board 1");
});

test("a board that stops answering holds up no other, and is a fault of the rig", async () => {
  const { network, session } = await electedRig("ring:4");
  await session.boards[2].console.evaluate(
    "(setTimeout(()=>{E.enableWatchdog(25);for(;;);},10),0)",
    z.unknown(),
  );
  let polls = 0;
  session.onPicture = () => polls++;
  const picture = await session.watch(5000);
  expect(picture.boards[2].absent).toBe("silent");
  expect(polls).toBeGreaterThan(30);
  expect(() => session.requireAnswers()).toThrow("board 2 stopped answering");
  await sleep(network.clock, 30_000);
  expect((await session.untilStable(20_000)).stable, "the watchdog brings it back").toBe(true);
});
