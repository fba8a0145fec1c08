import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { openBench } from "../../../hil/backends/open.ts";
import { openPhysical } from "../../../hil/backends/physical.ts";
import { Cable } from "../../../hil/cable/cable.ts";
import { sleep, wallClock } from "../../../hil/clock.ts";
import { BoardConsole } from "../../../hil/console/board-console.ts";
import { profileFor } from "../../../hil/rig/profile.ts";
import { farEnds } from "../../../hil/rig/rig.ts";
import { scan } from "../../../hil/scan/scan.ts";
import { walk } from "../../../hil/scan/walk.ts";
import { Session } from "../../../hil/session.ts";
import { scratchFolder } from "../../support/cli.ts";
import { ESPRUINO_BIN } from "../../support/espruino.ts";

async function interpreters(topology) {
  const bench = await openBench(topology, { backend: "espruino", seed: "1" });
  onTestFinished(() => bench.close());
  const binding = {
    list: async () => [],
    open: async (options) =>
      (await bench.locate(Number(options.path.slice(3)))).binding.open(options),
  };
  const ports = bench.rig.boards.map((_, board) => `COM${board}`);
  const out = join(scratchFolder(), "rig.yaml");
  let runs = 0;
  return {
    bench,
    binding,
    scan: () => scan({ binding, ports, out, clock: wallClock, runId: "s", note: () => {} }),
    evaluate(board, expression) {
      const console = new BoardConsole({ ...bench, runId: `t${runs++}x` }, board);
      return console.evaluate(expression, z.unknown()).finally(() => console.close());
    },
  };
}

test.skipIf(!ESPRUINO_BIN)(
  "the real interpreter is traced, and its program gets its UART back and no probe",
  async () => {
    const { bench, scan, evaluate } = await interpreters("ring:3");
    const setup = 'Serial1.setup(9600,{path:"uart0"})';
    await evaluate(0, `(${setup},global.got="",Serial1.on("data",function(d){got+=d}),0)`);
    const { rig, problems } = await scan();
    expect(problems).toEqual([]);
    expect(rig.wires).toEqual(bench.rig.wires);
    // All three give the same serial.
    expect(rig.boards.map(({ serial }) => serial)).toEqual([undefined, undefined, undefined]);
    await evaluate(1, `(${setup},Serial1.write("hello"),0)`);
    await sleep(wallClock, 600);
    expect(
      await evaluate(0, "[got,Serial1._baudrate,typeof Serial2._baudrate,typeof SN_SCAN]"),
    ).toEqual(["hello", 9600, "undefined", "undefined"]);
  },
);

test.skipIf(!ESPRUINO_BIN)(
  "slopenet on the real interpreter keeps its leader through a scan",
  async () => {
    const { bench, scan } = await interpreters("line:2");
    const elect = async (blank) => {
      const session = new Session({ ...bench, blank, runId: `r${blank}`, close: async () => {} });
      await session.start();
      const { stable, leaders } = await session.untilStable(60_000);
      await session.close();
      return { stable, leaders };
    };
    const before = await elect(true);
    expect(before.stable).toBe(true);
    expect(await scan()).toMatchObject({ problems: [], rig: { wires: bench.rig.wires } });
    expect(await elect(false)).toEqual(before);
  },
);

test.skipIf(!ESPRUINO_BIN)(
  "the real interpreter is found by its serial, past a half-typed line",
  async () => {
    const { binding, evaluate } = await interpreters("line:2");
    const serial = await evaluate(0, "getSerial()");
    const port = await binding.open({ path: "COM0", baudRate: 115200 });
    await port.write(Buffer.from("foo(["));
    await port.close();
    const profile = { ...profileFor("LINUX"), usb: ["1234:5678"] };
    const rig = { boards: [{ name: "a", profile, serial }], wires: [] };
    const list = async () => [{ path: "COM0", vendorId: "1234", productId: "5678" }];
    const bench = openPhysical(
      { path: "rig.yaml", rig, hookups: [{}] },
      { binding: { ...binding, list } },
    );
    const console = new BoardConsole(bench, 0);
    expect(await console.evaluate("6*7", z.number()).finally(() => console.close())).toBe(42);
  },
);

test.skipIf(!ESPRUINO_BIN)(
  "real interpreters are found through one console, although all give the same serial",
  async () => {
    const { bench } = await interpreters("line:2");
    const session = new Session({ ...bench, close: async () => {} });
    onTestFinished(() => session.close());
    await session.start();
    const { wiring } = await walk(new Cable(session.consoles[0]), {
      mostBoards: 2,
      note: () => {},
    });
    expect(wiring).toEqual(farEnds(bench.rig));
  },
);
