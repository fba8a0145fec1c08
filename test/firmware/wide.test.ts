/** Apps whose frames are longer than a polled UART's FIFO. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadApp } from "../../firmware/build/app/load.ts";
import { appLayout, linkLayout } from "../../firmware/format/app.ts";
import { Packet } from "../../firmware/format/packets.ts";
import { Mode, portRegister, Reg, Row } from "../../firmware/format/registers.ts";
import { openBench } from "../../hil/backends/open.ts";
import { startDiff } from "../../hil/diff/live.ts";
import { bundleFor } from "../../hil/flash/image.ts";
import { linkCounts } from "../../hil/observe/links.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { runScenario } from "../../hil/scenarios/run.ts";
import { Session } from "../../hil/session.ts";
import { MAX_PAYLOAD } from "../../src/apps/program.ts";
import { bareBoard, frameOf, KERNELS } from "../support/bare-board.ts";
import { scratchFolder } from "../support/cli.ts";
import { HAS_RP2040, NEEDS_RP2040 } from "../support/espruino.ts";

const SUM = "(a, b) => a.map((word, i) => word + b[i])";
const APPS = {
  "one word too wide": `{ wave: { down: () => 5, up: (board, down) => [1, down, board.depth, 0], fold: ${SUM} } }`,
  widest: `{
    wave: {
      down: () => [1, 2, 3, 4],
      inherit: ${SUM},
      up: (board, down) => [1, board.depth, down[0], down[3]],
      fold: ${SUM},
    },
    sync: {
      restartEvery: 2,
      init: (board) => [board.depth, 2, 3, 4],
      step: (own, others) => own.map((word) => 3 * word + others.length),
    },
  }`,
};

function load(name) {
  const file = join(scratchFolder(), "wide.ts");
  writeFileSync(file, `export default ${APPS[name]};`);
  return loadApp(file);
}

test("whatever an app's sizes, its pieces fit the FIFO and cover its payloads", () => {
  const most = { down: MAX_PAYLOAD, up: MAX_PAYLOAD, state: MAX_PAYLOAD };
  for (let viewWords = 0; viewWords <= appLayout(most).viewWords; viewWords++) {
    const { pieces, pieceWords, leastBytes, fillMask } = linkLayout(viewWords);
    const longest = Math.max(leastBytes, pieces && 4 * (pieceWords + 2));
    expect(longest).toBeLessThanOrEqual(Math.min(32, fillMask + 1));
    if (pieces) expect(pieces * pieceWords).toBeGreaterThanOrEqual(viewWords - 1);
    else expect(leastBytes).toBe(12 + 4 * viewWords);
  }
});

describe.each(KERNELS)("a board with the widest app (%s)", (kernel) => {
  const profile = profileFor("PICO_R1_3");
  const PAYLOADS = Array.from({ length: 16 }, (_, index) => 100 + index);
  const VIEW = 0x0506;

  function packet(words, carried) {
    const bytes = Buffer.from(Int32Array.from([...words, 0]).buffer);
    bytes.writeInt32LE(crc32(bytes.subarray(0, -4)) ^ carried, bytes.length - 4);
    return bytes;
  }
  function summary(fields = {}) {
    const frame = frameOf({ view: VIEW, app: [17, ...PAYLOADS], ...fields });
    const words = [0, 4, frame.length - 4].map((at) => frame.readInt32LE(at));
    return packet(words, 17);
  }
  const piece = (number, payloads = PAYLOADS) =>
    packet([Packet.Piece, ...payloads.slice([0, 6, 10][number]).slice(0, 6)], number);

  /** `give` puts a packet on port 0, and returns the numbers of the pieces that the board then asks for. */
  async function started() {
    const board = bareBoard(await bundleFor(profile, true, await load("widest"), kernel));
    board.wait(20 * profile.periodMs);
    const { R } = board.SN;
    R[Reg.Tag] = 1;
    const give = (bytes) => {
      board.sent[0].length = 0;
      board.receive(0, bytes);
      return board.sent[0]
        .filter((sent) => sent.readInt32LE(0) === Packet.Request)
        .map((sent) => crc32(sent.subarray(0, 12)) ^ sent.readInt32LE(12));
    };
    const view = () => R[portRegister(Row.View, 2, 0)];
    return { board, R, give, view };
  }

  test("asks for one piece at a time, and takes the frame only when it is whole", async () => {
    const { R, give, view } = await started();
    expect([summary(), piece(0), piece(1)].map(give)).toEqual([[0], [1], [2]]);
    expect(view()).toBe(0);
    expect(give(piece(2))).toEqual([]);
    expect(view()).toBe(VIEW);
    expect([...R.slice(-34, -17)]).toEqual([17, ...PAYLOADS]);
  });

  test("asks for nothing while the payloads stay, except now and then", async () => {
    const { R, give, view } = await started();
    [summary(), piece(0), piece(1), piece(2)].forEach(give);
    expect(give(summary({ view: 7 }))).toEqual([]);
    expect(view()).toBe(7);
    R[Reg.Tag] = 64;
    expect(give(summary())).toEqual([0]);
  });

  test("carries on after a loss, and ignores pieces that it did not ask for", async () => {
    const { give, view } = await started();
    const packets = [piece(0), summary(), piece(0), piece(0), summary(), piece(1), piece(2)];
    expect(packets.map(give)).toEqual([[], [0], [1], [], [1], [2], []]);
    expect(view()).toBe(VIEW);
  });

  test("gives up on pieces of another frame", async () => {
    const { give, view } = await started();
    const packets = [summary(), piece(0), piece(1, PAYLOADS.toReversed()), piece(2)];
    expect(packets.map(give)).toEqual([[0], [1], [2], []]);
    expect(view()).toBe(0);
  });

  test("finds packets among garbage, byte by byte, whatever its registers held", async () => {
    for (const value of [-1, 0, 1, 2, 31, -(2 ** 31), Packet.Piece]) {
      const { R, give, view } = await started();
      R.fill(value, portRegister(Row.Fill, 2, 0));
      R.fill(0, portRegister(Row.Damage, 2, 0), portRegister(Row.Count, 2, 0));
      const dribble = (bytes) => [...bytes].flatMap((byte) => give(Buffer.of(byte)));
      let asked = dribble(Buffer.concat([piece(1).subarray(0, 9), summary(), summary()]));
      while (asked.length > 0) asked = dribble(piece(asked.at(-1)));
      expect(view()).toBe(VIEW);
    }
  });

  test("fetches nothing for its own echo, or while it is frozen", async () => {
    const { R, give } = await started();
    expect(give(summary({ tag: 1 }))).toEqual([]);
    expect(R[portRegister(Row.Echoes, 2, 0)]).toBe(1);
    R[Reg.Mode] = Mode.Frozen;
    expect(give(summary())).toEqual([]);
  });
});

describe.each([
  ["virtual", "the stand-in", true],
  ["rp2040", NEEDS_RP2040, HAS_RP2040],
])("three RP2040s, backend %s: %s", (backend, _, available) => {
  test.skipIf(!available).each(Object.keys(APPS))(
    "the app that is %s holds its leader, and recovers from corruption",
    { timeout: 900_000 },
    async (name) => {
      const options = { backend, board: "ESPR_RP2040_PICO", seed: "1" };
      const session = new Session(await openBench("ring:3", options));
      onTestFinished(() => session.close());
      await session.start({ app: await load(name) });
      const run = (...steps) => runScenario(session, { name, steps }, { seed: "1" });
      const rejected = async () =>
        (await linkCounts(session.boards)).reduce((sum, link) => sum + link.rejected, 0);

      expect((await session.untilStable(session.patienceMs)).stable).toBe(true);
      const before = await rejected();
      const unrest = await session.watch(10_000, ({ stable }) => !stable);
      expect(unrest.stable).toBe(true);
      // Whole frames lost over a hundred in this time.
      expect((await rejected()) - before).toBeLessThan(10);

      const diff = await startDiff(session, { seed: "1" });
      const recovery = await run({ fault: "corrupt", board: "all" }, { expect: "stable" });
      expect(recovery).toMatchObject({ ok: true });
      expect(await diff.finish()).toMatchObject({ verdict: "match" });
    },
  );
});
