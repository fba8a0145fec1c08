/** Consoles behind telnet servers, far-off hosts and small bridges, and boards that will not listen. */
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { sleep } from "../../../hil/clock.ts";
import { BoardConsole } from "../../../hil/console/board-console.ts";
import { startDiff } from "../../../hil/diff/live.ts";
import { flashAll } from "../../../hil/flash/flash.ts";
import { slowCables, tamperedCables } from "../../support/cables.ts";
import { electedRig, virtualRig } from "../../support/rigs.ts";

const firmware = `global.SN={v:[1,2,true]};/*${"x".repeat(700)}*/`;
const ask = (session, expression) => session.boards[0].console.evaluate(expression, z.unknown());
const flashOne = async (session) => (await session.flash({ firmware }))[0];

test.each(["\r\r\n", "\r\0\n", "\r\0\r\n"])("lines that end %j are read", async (end) => {
  const received = (_, text) => text.replaceAll("\r\n", end);
  const { session } = await virtualRig("line:1", { wrap: tamperedCables({ received }) });
  expect(await flashOne(session)).toMatchObject({ ok: true });
  await ask(session, 'print("hello")');
  expect(session.boards[0].console.recentText.at(-1)).toBe("hello");
});

test("a prompt console is sent each request whole, and nothing else", async () => {
  const lines = [];
  const sent = (_, text) => lines.push(text) && text;
  const { session } = await virtualRig("line:1", { wrap: tamperedCables({ sent }) });
  await flashOne(session);
  expect(lines.filter((line) => !/\(function\(_\).*\n$/.test(line))).toEqual([]);
  expect(session.boards[0].console.roundTripMs).toBe(0);
});

describe("a slow link", () => {
  /** Two elected boards. The link to the first has a round trip of `link.leases` of a lease. */
  async function farRig(leases) {
    const link = { leases: 0, oneWayMs: 0 };
    const made = await electedRig("line:2", {
      wrap: slowCables((board) => Array(2).fill(board === 0 ? link.oneWayMs : 0)),
    });
    const slowDown = async (share) => {
      link.oneWayMs = (share * made.session.leases.ms) / 2;
      while (made.session.boards[0].console.roundTripMs < 1.9 * link.oneWayMs)
        await made.session.watch(1);
    };
    await slowDown(leases);
    return { ...made, slowDown };
  }

  test.each([650, 1500])("with %i ms each way is flashed and watched", async (ms) => {
    const { session } = await electedRig("line:1", { wrap: slowCables(() => [ms, ms]) });
    expect(session.boards[0].console.roundTripMs / (2 * ms)).toBeCloseTo(1, 0);
    expect((await session.poll()).boards[0].absent).toBeUndefined();
  });

  test("keeps a fault in force while the host works on another board", async () => {
    const { session } = await farRig(0.3);
    await session.inject.setFrozen(1, true);
    const { steps } = await session.boards[1].exchange();
    for (let seed = 0; seed < 8; seed++) await session.inject.scramble(0, seed);
    expect((await session.boards[1].exchange()).steps).toBe(steps);
  });

  test("is traced through faults, with no record lost and no false alarm", async () => {
    const { session } = await farRig(0.3);
    const diff = await startDiff(session, { seed: "1" });
    for (const board of [0, 1]) {
      await session.inject.scramble(board, 7);
      await session.inject.setFrozen(board, true);
      await session.watch(session.leases.ms);
      await session.inject.restore();
    }
    expect(await diff.finish()).toMatchObject({ verdict: "match" });
  });

  test("that a lease cannot outlast is named, and what needs no lease still works", async () => {
    const { session, slowDown } = await farRig(0.2);
    const why = /board 0's console has a round trip of .* flash again with --period \d+/;
    await session.inject.setFrozen(1, true);
    await expect(slowDown(0.4)).rejects.toThrow(why);
    await session.inject.restore();
    await expect(session.inject.setFrozen(1, true)).rejects.toMatchObject({ name: "Unsupported" });
    await expect(startDiff(session, { seed: "1" })).rejects.toThrow(why);
    await session.inject.scramble(1, 7);
    expect((await session.untilStable(session.patienceMs)).stable).toBe(true);
  });
});

describe("a bridge that drops part of a burst", () => {
  /** A burst ends after `quietMs` with nothing sent. */
  const bridge = (keeps, quietMs) => (bench) => {
    const bursts = bench.rig.boards.map(() => ({ at: 0, bytes: 0 }));
    const sent = (board, text) => {
      const burst = bursts[board];
      if (bench.clock.now() - burst.at >= quietMs) burst.bytes = 0;
      const kept = text.slice(0, Math.max(0, keeps - burst.bytes));
      Object.assign(burst, { at: bench.clock.now(), bytes: burst.bytes + text.length });
      return kept;
    };
    return tamperedCables({ sent })(bench);
  };

  test("is no hindrance to flashing, polls or long orders", async () => {
    const { session } = await electedRig("line:2", { wrap: bridge(96, 10) });
    await session.inject.scramble(0, 7);
    expect((await session.untilStable(session.patienceMs)).stable).toBe(true);
    expect(session.boards[0].history.tamperings).toBe(1);
  });

  test.each([
    [96, 0],
    [96, 100],
    [400, 0],
    [20, 10],
  ])("is flashed through if it keeps %i bytes, and needs %i ms of quiet", async (keeps, ms) => {
    const { session } = await virtualRig("line:1", { wrap: bridge(keeps, ms) });
    expect(await flashOne(session)).toMatchObject({ ok: true });
  });

  test("is named if no pace is slow enough", async () => {
    const { session } = await virtualRig("line:1", { wrap: bridge(96, 500) });
    expect((await flashOne(session)).error).toContain("even when that is sent 16 bytes at a time");
  });

  test("is named if it cuts the replies", async () => {
    const received = (_, text) => text.slice(0, 64);
    const { session } = await virtualRig("line:1", { wrap: tamperedCables({ received }) });
    expect((await flashOne(session)).error).toContain("its reply was damaged or cut short");
  });
});

describe("a board that is stuck in a loop", () => {
  const LOOP = "(setTimeout(()=>{for(;;);},10),0)";

  /** The Original has the smallest input queue. Each console is that of a new run. */
  async function stuckBoard() {
    const { session, rig } = await virtualRig("line:1", { board: "ESPRUINOBOARD" });
    await ask(session, LOOP);
    await sleep(session.bench.clock, 100);
    await session.boards[0].console.close();
    let runs = 0;
    const run = async (job) => {
      const console = new BoardConsole({ ...session.bench, blank: false, runId: `r${runs++}x` }, 0);
      return job(console).finally(() => console.close());
    };
    const options = { firmware: `global.SN={v:[1,${rig.boards[0].profile.uarts.length},true]}` };
    return { run, flash: () => run((console) => flashAll(rig, [console], options)) };
  }

  const unanswered = (console) =>
    expect(console.evaluate("1", z.number())).rejects.toThrow("may be stuck in a loop");

  test("is flashed after three runs that got no answer", async () => {
    const { run, flash } = await stuckBoard();
    for (let times = 0; times < 3; times++) await run(unanswered);
    expect(await flash()).toMatchObject([{ ok: true }]);
  });

  test("is flashed after an hour of being asked", async () => {
    const { run, flash } = await stuckBoard();
    await run(async (console) => {
      while (console.clock.now() < 3_600_000) {
        await unanswered(console);
        await sleep(console.clock, 10_000);
      }
    });
    expect(await flash()).toMatchObject([{ ok: true }]);
  });
});

test("a board that was deaf for a minute is soon heard again", async () => {
  let deaf = true;
  const sent = (_, text) => (deaf ? "" : text);
  const { session, network } = await virtualRig("line:1", { wrap: tamperedCables({ sent }) });
  network.clock.after(60_000, () => (deaf = false));
  while (!(await ask(session, "1").catch(() => 0)) && network.clock.now() < 70_000);
  expect(network.clock.now()).toBeLessThan(70_000);
});

describe("a password", () => {
  test("is named by flash and by a poll, and the board works once it is entered", async () => {
    const typed = [];
    const sent = (_, text) => typed.splice(0).join("") + text;
    const { session } = await electedRig("line:1", { wrap: tamperedCables({ sent }) });
    await ask(session, '(E.setPassword("key"),E.lockConsole(),0)');
    expect((await flashOne(session)).error).toMatch(/^its console is locked by E\.setPassword/);
    await session.poll();
    expect(session.boards[0].silence).toContain("locked by E.setPassword");
    typed.push("key\n");
    expect(await ask(session, "1")).toBe(1);
  });

  test("is not inferred from a program's own output", async () => {
    const received = () => "Invalid password\r\n";
    const { session } = await virtualRig("line:1", { wrap: tamperedCables({ received }) });
    expect((await flashOne(session)).error).toContain("no Espruino console answers");
  });
});
