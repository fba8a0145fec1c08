import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { buildFirmware } from "../../firmware/build/build.ts";
import { Mode, portRegister, Reg, Row, Size } from "../../firmware/format/registers.ts";
import { decodeNode, encodeNode, encodeView } from "../../firmware/format/words.ts";
import { bundleFor } from "../../hil/flash/image.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { formatNode } from "../../src/protocol/notation.ts";
import { seeded } from "../../src/random.ts";
import { bareBoard, fieldsOf, frameOf, KERNELS } from "../support/bare-board.ts";
import { scratchFolder } from "../support/cli.ts";
import { ESPRUINO_BIN, runOnEspruino, unwired } from "../support/espruino.ts";
import { parseNode } from "../support/vectors.ts";

const pico = profileFor("PICO_R1_3");
const T = pico.periodMs;
const view = (text) => encodeView(parseNode(text, false));
const ROOT = view("A,0,open,self,0");
const nodeOf = (board) => formatNode(decodeNode(board.register(Reg.Node)));
const lastSent = (board, port) => fieldsOf(board.sent[port].at(-1));

let bundle;

/** Both kernels get the same T, at which they must behave alike. */
function describeKernels(name, tests) {
  describe.each(KERNELS)(`${name} (%s)`, (kernel) => {
    beforeAll(async () => {
      bundle = await bundleFor(pico, true, undefined, kernel, T);
    });
    tests(kernel === "js" ? Size.LeaseTicks : Size.NativeLeaseTicks);
  });
}

/** A board that has listened, heard nothing and become a root. */
function started(options) {
  const board = bareBoard(bundle, { thumb: { strict: false }, ...options });
  board.wait(20 * T);
  return board;
}

/** The neighbour on `port` hands the turn back. */
function giveTurn(board, port, fields = {}) {
  board.receive(
    port,
    frameOf({ counter: (lastSent(board, port).counter + 1) % 127, view: ROOT, ...fields }),
  );
}

/** The neighbour on `port` is alive but keeps the turn. */
function keepTurn(board, port, fields = {}) {
  giveTurn(board, port, { counter: (lastSent(board, port).counter + 126) % 127, ...fields });
}

function linked() {
  const board = started();
  for (const port of [0, 1]) keepTurn(board, port);
  return board;
}

describeKernels("start-up", () => {
  test("it pins the console before it opens a UART, sets a watchdog, and prints nothing", () => {
    const board = started();
    expect(board.calls.map(([name]) => name)).toEqual([
      "setConsole",
      "setup",
      "setup",
      "enableWatchdog",
    ]);
    expect(board.calls[0]).toEqual(["setConsole", "USB", { force: true }]);
    expect(board.printed).toEqual([]);
  });

  test("it drives no pin of a board type that it was not built for", () => {
    expect(() => bareBoard(bundle, { type: "ESPRUINOBOARD" })).toThrow(
      "this slopenet is for PICO_R1_3",
    );
  });

  test("alone, it leads itself and blinks; with a parent it stays dark", () => {
    const levels = (board, each) =>
      new Set(Array.from({ length: 12 }, () => [each(), board.wait(T), board.led][2]));
    expect(levels(started(), () => {})).toEqual(new Set([true, false]));
    const child = bareBoard(bundle);
    expect(levels(child, () => child.receive(0, frameOf({ view: ROOT, counter: 50 })))).toEqual(
      new Set([false]),
    );
  });

  test("a newcomer listens, floats above its lowest neighbour, and waits for that port", () => {
    const board = bareBoard(bundle);
    for (let tick = 0; tick < 12; tick++) {
      if (tick === 2) expect(board.sent.flat()).toEqual([]);
      board.receive(0, frameOf({ hears: false, view: view("B1,0,open,other,3") }));
      board.receive(1, frameOf({ hears: false, view: view("B1,2,open,other,2") }));
      board.wait(T);
    }
    expect(nodeOf(board)).toBe("F0,0,open,1,3");
    board.wait(20 * T);
    expect(nodeOf(board)).toMatch(/self,0$/);
  });
});

describeKernels("turns", () => {
  test("it acts only on holding every live port's turn, and then hands them all over", () => {
    const board = linked();
    const steps = board.steps();
    const counters = [0, 1].map((port) => lastSent(board, port).counter);
    giveTurn(board, 0);
    expect(board.steps()).toBe(steps);
    giveTurn(board, 1);
    expect(board.steps()).toBe(steps + 1);
    expect([0, 1].map((port) => lastSent(board, port).counter)).toEqual(
      counters.map((c) => (c + 2) % 127),
    );
  });

  test("the timer passes without activating, every 1 to 2 T", () => {
    const board = linked();
    const steps = board.steps();
    const times = [];
    for (let ms = 0; ms < 12 * T; ms++) {
      const frames = board.sent[0].length;
      board.wait(1);
      if (board.sent[0].length > frames) times.push(ms);
    }
    const gaps = times.slice(1).map((time, index) => time - times[index]);
    expect(board.steps()).toBe(steps);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(T);
    expect(Math.max(...gaps)).toBeLessThanOrEqual(2 * T);
    expect(new Set(gaps).size).toBeGreaterThan(2);
  });

  test("a board that keeps timing out stretches its timer, for a while", () => {
    const board = linked();
    for (let tick = 0; tick < 40; tick++) {
      keepTurn(board, 0);
      board.wait(T);
    }
    expect(board.register(Reg.Slack)).toBeGreaterThan(63);
    board.wait(200 * T);
    expect(board.register(Reg.Slack)).toBe(0);
  });

  test("once calm, it pauses before each activation", () => {
    const board = linked();
    for (let tick = 0; tick < 100; tick++) {
      for (const port of [0, 1]) giveTurn(board, port, { view: view("F0,1,open,me,1") });
      board.wait(T);
    }
    const steps = board.steps();
    for (const port of [0, 1]) giveTurn(board, port, { view: view("F0,1,open,me,1") });
    expect(board.steps()).toBe(steps);
    board.wait(T);
    expect(board.steps()).toBe(steps + 1);
  });
});

describeKernels("ports", () => {
  test("a port is live only if the far end hears us, and dies after 16 T of silence", () => {
    const board = started();
    keepTurn(board, 0, { hears: false });
    board.wait(T);
    expect([board.register(Reg.Live), lastSent(board, 0).hears, lastSent(board, 1).hears]).toEqual([
      0,
      true,
      false,
    ]);
    keepTurn(board, 0);
    board.wait(16 * T);
    expect(board.register(Reg.Live)).toBe(1);
    board.wait(T);
    expect(board.register(Reg.Live)).toBe(0);
  });

  test("a port that is not live gets one frame a T, however much it sends", () => {
    const board = started();
    const before = board.sent[0].length;
    for (let ms = 0; ms < 10 * T; ms++) {
      giveTurn(board, 0, { hears: false });
      board.wait(1);
    }
    expect(board.sent[0].length - before).toBe(10);
  });

  test("a port wired to itself never comes up", () => {
    const board = started();
    for (let tick = 0; tick < 30; tick++) {
      const frame = board.sent[0].at(-1);
      board.wait(T);
      board.receive(0, frame);
    }
    expect([board.portRegister(Row.Heard, 0), board.portRegister(Row.Echoes, 0)]).toEqual([0, 30]);
  });

  test("a node that loses the wire it pointed along points down another", () => {
    const board = started();
    const lower = view("A,1,open,other,1");
    keepTurn(board, 1, { view: lower });
    board.wait(8 * T);
    board.SN.R[Reg.Grace] = 0;
    board.SN.R[Reg.Node] = encodeNode(parseNode("B1,2,open,0,2"));
    giveTurn(board, 1, { view: lower });
    expect(nodeOf(board)).toMatch(/^B.,2,open,1,2$/);
  });
});

describeKernels("framing", () => {
  test("no frame with one bit flipped, or a state byte past 233, is taken", () => {
    const board = started();
    for (let bit = 0; bit < 96; bit++) {
      const frame = frameOf({ view: ROOT });
      frame[bit >> 3] ^= 1 << (bit & 7);
      board.receive(0, frame);
    }
    board.receive(0, frameOf({ view: 234 }));
    expect(board.portRegister(Row.Heard, 0)).toBe(0);
    board.receive(0, frameOf({ view: 233 }));
    expect(board.portRegister(Row.View, 0)).toBe(233);
  });

  test("every frame is found, whatever garbage lies between and however the stream is cut", () => {
    const garbage = fc.array(fc.oneof(fc.constant(0xa5), fc.constant(0x5a), fc.nat(255)), {
      maxLength: 40,
    });
    const cuts = fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 1 });
    const property = fc.property(
      fc.array(garbage, { minLength: 1, maxLength: 8 }),
      cuts,
      (gaps, sizes) => {
        const board = started();
        // Frames that bear the board's own tag are counted one by one.
        const frame = frameOf({ tag: board.register(Reg.Tag) });
        // What looks like the start of a packet holds a frame up until 32 bytes have come.
        const parts = gaps.flatMap((gap) => [Buffer.from(gap), frame]);
        const stream = Buffer.concat([...parts, Buffer.alloc(32)]);
        for (let at = 0, cut = 0; at < stream.length; cut++) {
          const size = sizes[cut % sizes.length];
          board.receive(0, stream.subarray(at, at + size));
          at += size;
        }
        expect(board.portRegister(Row.Echoes, 0)).toBe(gaps.length);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

test.skipIf(!ESPRUINO_BIN)(
  "the real interpreter finds every frame too (needs ESPRUINO_BIN)",
  async () => {
    const random = seeded("1", "framing");
    const garbage = () =>
      Buffer.from(
        Array.from({ length: random() * 30 }, () => (random() < 0.3 ? 0xa5 : random() * 256)),
      );
    const stream = Buffer.concat(
      Array.from({ length: 100 }, () => [garbage(), frameOf({ tag: 7 })])
        .flat()
        .concat(Buffer.alloc(32)),
    );
    const script = `${await buildFirmware({ defaults: unwired(2), hooks: true })}
    var s=atob("${stream.toString("base64")}"),at=0,n=0;SN.R[${Reg.Tag}]=7;
    for(;at<s.length;at+=n)Serial2["#ondata"][0](s.substr(at,n=1+(n+22)%64));
    done(SN.R[${portRegister(Row.Echoes, 2, 1)}])`;
    expect(await runOnEspruino(scratchFolder(), script)).toBe(100);
  },
);

describeKernels("corruption", (lease) => {
  const recovers = (board) => {
    board.wait((lease + 36) * T);
    expect([board.register(Reg.Mode), board.register(Reg.Live)]).toEqual([0, 0]);
    expect(nodeOf(board)).toMatch(/open,self,0$/);
    // The buffer may hold what looks like the start of a packet.
    board.receive(0, Buffer.alloc(32));
    giveTurn(board, 0);
    board.wait(T);
    const steps = board.steps();
    giveTurn(board, 0);
    board.wait(T);
    expect([board.register(Reg.Live), board.steps()]).toEqual([1, steps + 1]);
  };

  test("it recovers, with no host, from a scramble of the whole register file", () => {
    for (let seed = 1; seed <= 200; seed++) {
      const board = linked();
      const random = seeded(String(seed), "scramble");
      board.SN.R.set(board.SN.R.map(() => random() * 2 ** 32));
      recovers(board);
    }
  });

  test.each([0, -1, 2 ** 31 - 1, -(2 ** 31)])("it recovers from %i in every register", (value) => {
    const board = linked();
    board.SN.R.fill(value);
    recovers(board);
  });

  test("a frozen board thaws when the host stops renewing the lease", () => {
    const board = started();
    board.SN.l(Mode.Frozen, 0, []);
    const frames = board.sent[0].length;
    board.wait((lease - 4) * T);
    expect(board.sent[0]).toHaveLength(frames);
    board.wait(6 * T);
    expect(board.sent[0].length).toBeGreaterThan(frames);
  });

  test("boards that start together draw different numbers, even after both generators are zeroed", () => {
    const [a, b] = ["1", "2"].map((serial) => {
      const board = started({ serial });
      board.SN.R[Reg.Random] = 0;
      return Array.from(
        { length: 64 },
        () => [board.wait(T), board.register(Reg.Random) >>> 31][1],
      );
    });
    const differing = a.filter((coin, draw) => coin !== b[draw]).length;
    expect(differing).toBeGreaterThan(16);
    expect(differing).toBeLessThan(48);
  });
});
