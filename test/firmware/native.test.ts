/** The machine code, on rp2040js's core alone. The kernel's vectors and the link's tests run on it too. */
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { loadApp } from "../../firmware/build/app/load.ts";
import { buildFirmware } from "../../firmware/build/build.ts";
import { COMPILER } from "../../firmware/build/native/compile.ts";
import { compileImages, shippedImages } from "../../firmware/build/native/images.ts";
import { pack } from "../../firmware/build/native/pack.ts";
import { translate } from "../../firmware/build/native/translate.ts";
import { appConstants } from "../../firmware/format/app.ts";
import { Exchange } from "../../firmware/format/exchange.ts";
import { Packet } from "../../firmware/format/packets.ts";
import { Mode, portRegister, Reg, Row } from "../../firmware/format/registers.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { HardFault, ThumbFunction } from "../../hil/virtual/thumb/function.ts";
import { below, pick, seeded } from "../../src/random.ts";
import { bareBoard, fieldsOf, frameOf } from "../support/bare-board.ts";
import { scratchFolder } from "../support/cli.ts";

const HAS_COMPILER = spawnSync(COMPILER, ["--version"]).status === 0;
const NEEDS_COMPILER = `needs ${COMPILER}`;

const built = (type, options = {}, period = 100) =>
  buildFirmware({
    defaults: settingsFor(profileFor(type), period),
    hooks: true,
    kernel: "native",
    ...options,
  });

const wordFrom = (random) =>
  pick(random, [
    0,
    -1,
    2 ** 31 - 2,
    -(2 ** 31),
    below(random, 300),
    below(random, 2 ** 32),
    below(random, 2 ** 32),
  ]);
const bytesFrom = (random, count) =>
  Buffer.from(
    Array.from({ length: count }, () =>
      pick(random, [0xa5, 0x5a, ...Array(6).fill(below(random, 256))]),
    ),
  );

/** The board's registers, even in a build that gives the host no way to write them. */
function registersOf({ code }) {
  const words = new Int32Array(code.memory.buffer, 0, code.codeStart / 4);
  const exchange = words.subarray(-Exchange.Words);
  return {
    R: words.subarray(0, exchange[Exchange.Registers]),
    constants: () => [...exchange.subarray(0, Exchange.LastWanted)],
  };
}

/** A frame or a packet that passes its check, with any content. */
function soundBytes(random, { viewWords, pieces, pieceWords }, counter) {
  const words = (count) => Array.from({ length: count }, () => wordFrom(random) | 0);
  const fields = {
    counter,
    hears: random() < 0.9,
    view: wordFrom(random) & pick(random, [-1, 0x3ff]),
  };
  const frame = frameOf({ ...fields, app: words(viewWords) });
  if (!pieces) return frame;
  const body = pick(random, [
    [frame.readInt32LE(0), ...words(2)],
    [Packet.Request, ...words(2)],
    [Packet.Piece, ...words(pieceWords)],
  ]);
  const bytes = Buffer.from(Int32Array.from([...body, 0]).buffer);
  bytes.writeInt32LE(
    crc32(bytes.subarray(0, -4)) ^ below(random, pick(random, [3, 32])),
    bytes.length - 4,
  );
  return bytes;
}

function relayPacket(random) {
  const bytes = Buffer.concat([Buffer.of(0x5a), bytesFrom(random, 31)]);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, 28)), 28);
  return bytes;
}

/** Scrambles the registers again and again, and gives the board every kind of event from each start. */
function batter(board, app, rounds) {
  const random = seeded("1", "batter");
  const { R, constants } = registersOf(board);
  const [before, ports] = [constants(), board.sent.length];
  const shape = appConstants(app?.shape);
  let activations = 0;
  for (let round = 0; round < rounds; round++) {
    const share = pick(random, [1, 1, 0.3, 0.05]);
    for (const word of R.keys()) if (random() < share) R[word] = wordFrom(random);
    // Most random values of these would hold the board still.
    if (random() < 0.8) R[Reg.Listen] = R[Reg.Grace] = R[Reg.Slow] = 0;
    if (random() < 0.8) R[Reg.Mode] = Mode.Record;
    if (random() < 0.5) R[Reg.Waiting] = 0;
    const steps = R[Reg.Steps];
    for (let event = 0; event < 4; event++) {
      const port = below(random, ports);
      const counter = (R[portRegister(Row.Mine, ports, port)] + 1) & 127;
      const kind = random();
      if (kind < 0.3) board.wait(below(random, 250));
      else if (kind < 0.4) board.receive(port, relayPacket(random));
      else if (kind < 0.55) board.receive(port, bytesFrom(random, below(random, 140)));
      else board.receive(port, soundBytes(random, shape, counter));
    }
    if (R[Reg.Steps] !== steps) activations++;
    for (const sent of board.sent) sent.length = 0;
  }
  expect(constants()).toEqual(before);
  expect(activations).toBeGreaterThan(rounds / 10);
}

function wideApp() {
  const file = join(scratchFolder(), "wide.ts");
  const wave =
    "down: () => [1, 2, 3, 4], inherit: (a) => a, up: () => [1, 2, 3, 4], fold: (a) => a";
  writeFileSync(file, `export default { wave: { ${wave} } };`);
  return loadApp(file);
}

describe.each([true, false])(
  "from any registers, no access is out of bounds (hooks: %s)",
  (hooks) => {
    test.each([
      ["PICO_R1_3", "no app", async () => undefined],
      ["STM32F4DISCOVERY", "no app", async () => undefined],
      ["ESPRUINOBOARD", "an app", () => loadApp("addresses")],
      ["PICO_R1_3", "a wide app", wideApp],
    ])("on %s with %s", async (type, _, load) => {
      const app = await load();
      // Each address is another test that the code has no absolute one in it.
      const loadAddress = hooks ? 0x20000004 : 0x20020000;
      const bundle = await built(type, { hooks, app }, hooks ? 17 : 100);
      const board = bareBoard(bundle, { type, thumb: { loadAddress } });
      batter(board, app, 300);
      expect(board.code.strict).toBe(true);
      expect(board.code.deepestStack).toBeLessThan(768);
    });
  },
);

/** Both boards get the same events, and must hold the same registers and send the same frames after each. */
function firstDifference(boards) {
  const random = seeded("1", "twins");
  const ports = boards[0].sent.length;
  const state = ({ SN, sent, led }) =>
    JSON.stringify([[...SN.R], sent.map((port) => port.splice(0)), led]);
  let activations = 0;
  for (let event = 0; event < 6000; event++) {
    const [port, kind, ms] = [below(random, ports), random(), below(random, 130)];
    const { R } = boards[0].SN;
    const view = below(random, 234) | (below(random, 3) << 8);
    const counter = (R[portRegister(Row.Mine, ports, port)] + pick(random, [1, 1, 1, 0])) % 127;
    const frame = frameOf({ counter: counter & 127, view, hears: random() < 0.95 });
    const bytes = Buffer.concat([bytesFrom(random, kind < 0.4 ? below(random, 50) : 0), frame]);
    const [word, value] = [below(random, R.length), wordFrom(random)];
    const steps = R[Reg.Steps];
    for (const board of boards) {
      if (kind < 0.05) board.SN.R[word] = value;
      // The two leases differ in length, so neither may run out.
      board.SN.l(Mode.Record, 0, Array(2 * ports).fill(0));
      if (kind < 0.01) board.SN.f();
      if (kind < 0.3) board.wait(ms);
      else
        for (let at = 0; at < bytes.length; at += 32)
          board.receive(port, bytes.subarray(at, at + 32));
    }
    const [js, native] = boards.map(state);
    if (js !== native) return { event, js, native };
    if (R[Reg.Steps] === steps + 1) activations++;
  }
  expect(activations).toBeGreaterThan(200);
  return undefined;
}

/** They have no relay, because the two gather the bytes of a packet differently. */
async function twins(type, options) {
  const bundles = [
    await built(type, { kernel: "js", relay: false }),
    await built(type, { ...options, relay: false }),
  ];
  return bundles.map((bundle) => bareBoard(bundle, { type, thumb: { strict: false } }));
}

test.each(["PICO_R1_3", "ESPRUINOBOARD"])(
  "the two kernels agree to the bit on %s",
  async (type) => {
    expect(firstDifference(await twins(type))).toBeUndefined();
  },
);

describe("with a short T", () => {
  const T = 17;
  const giveTurn = (board, view = 0x14e) =>
    board.receive(
      0,
      frameOf({ counter: (fieldsOf(board.sent[0].at(-1)).counter + 1) % 127, view }),
    );

  /** A root with one child, which has just acted and is at rest. */
  async function resting() {
    const board = bareBoard(await built("PICO_R1_3", {}, T));
    board.wait(40 * T);
    for (let turn = 0; turn < 60; turn++) {
      giveTurn(board);
      board.wait(33);
    }
    expect(board.register(Reg.Hurry)).toBe(0);
    return board;
  }

  test("a board rests for 33 ms, unless a neighbour's height has changed", async () => {
    const board = await resting();
    const steps = board.steps();
    giveTurn(board);
    board.wait(32);
    expect(board.steps()).toBe(steps);
    board.wait(1);
    giveTurn(board, 0x29c);
    expect(board.steps()).toBe(steps + 2);
  });

  test("it waits 55 ms for its turn, and still sends over 12 frames before a neighbour would drop it", async () => {
    const board = await resting();
    board.sent[0].length = 0;
    board.wait(54);
    expect(board.sent[0]).toEqual([]);
    board.wait(13 * T - 54);
    expect(board.sent[0].length).toBeGreaterThan(8);
    board.wait(3 * T);
    expect(board.sent[0].length).toBeGreaterThan(12);
  });
});

test("whatever is packed is unpacked in place", () => {
  const unpacker = Buffer.from(shippedImages().unpacker.code, "base64");
  const random = seeded("1", "pack");
  const noise = (count) => bytesFrom(random, count);
  for (const image of [
    noise(600),
    Buffer.alloc(600),
    Buffer.concat([Buffer.alloc(500, 255), noise(100)]),
  ]) {
    const { text, at } = pack(image);
    const end = 4 * Math.ceil((at + text.length) / 4);
    const memory = new Uint8Array(end + unpacker.length);
    memory.set(Buffer.from(text), at);
    memory.set(unpacker, end);
    new ThumbFunction(memory, end, { strict: true }).call(end, at, image.length);
    expect(Buffer.from(memory.subarray(0, image.length))).toEqual(image);
    expect(text).toMatch(/^[#-~]+$/);
  }
});

test("the translation keeps what JavaScript's operators mean, and takes only what is reached", () => {
  const code =
    "var K=3,n;function unused(){}function f(a,b){if(a===K)return;var c=a>>>1;n=a&&b||c}";
  expect(translate(code, "f", new Set()).replace(/[\s()]/g, "")).toBe(
    "intn;INLINEintK{return3;}intfinta,intb=0{intc=0;{ifa==Kreturn0;c=intunsigneda>>1;n=a?b:0?:c}return0;}",
  );
});

describe.skipIf(!HAS_COMPILER)(NEEDS_COMPILER, () => {
  test("the shipped code is what its source compiles to. If not, run `npm run build:native`", async () => {
    expect(shippedImages()).toEqual(await compileImages());
  });

  test("an index that is not masked is caught", async () => {
    const editNative = (script) => script.replace("/* Head */] & 15", "]");
    const board = bareBoard(await built("PICO_R1_3", { editNative }));
    expect(() => batter(board, undefined, 300)).toThrow(HardFault);
  });

  test("machine code that differs from the JavaScript is caught", async () => {
    const editNative = (script) => script.replace("heard[port] = 17", "heard[port] = 16");
    expect(firstDifference(await twins("PICO_R1_3", { editNative }))).toBeDefined();
  });
});
