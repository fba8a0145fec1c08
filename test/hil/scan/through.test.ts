import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { buildFirmware } from "../../../firmware/build/build.ts";
import { benchOn } from "../../../hil/backends/virtual.ts";
import { Cable } from "../../../hil/cable/cable.ts";
import { sleep } from "../../../hil/clock.ts";
import { profileFor } from "../../../hil/rig/profile.ts";
import { endName, settingsFor } from "../../../hil/rig/rig.ts";
import { readRigFile } from "../../../hil/rig/rig-file.ts";
import { walk } from "../../../hil/scan/walk.ts";
import { Session } from "../../../hil/session.ts";
import { InputError } from "../../../src/errors.ts";
import { PICOS, RING, virtualDesk } from "../../support/desk.ts";
import { electedRig } from "../../support/rigs.ts";

const PICO = PICOS[0];
const line = (boards) => Array.from({ length: boards - 1 }, (_, at) => [at, 1, at + 1, 0]);
const texts = ({ problems }) => problems.map(({ text }) => text);
const textOf = (desk) => readFileSync(desk.file, "utf8");
const withoutRelay = {
  firmware: await buildFirmware({
    defaults: settingsFor(profileFor(PICO)),
    hooks: false,
    relay: false,
    kernel: "native",
  }),
};

/** @param optionsFor what a board is flashed with, or nothing to leave it blank */
async function site(types, links, optionsFor = () => ({})) {
  const desk = virtualDesk(types, links);
  await Promise.all(
    types.map(async (type, board) => {
      const profile = typeof type === "string" ? profileFor(type) : type;
      const bench = benchOn(desk.network, { boards: [{ name: "it", profile }], wires: [] });
      const locate = async () => ({ ...(await bench.locate(0)), path: desk.network.path(board) });
      const session = new Session({ ...bench, locate, close: async () => {} });
      if (optionsFor(board)) await session.start(optionsFor(board));
      await session.close();
    }),
  );
  await sleep(desk.network.clock, 2000);
  return Object.assign(desk, { through: (options) => desk.scan({ through: "COM1", ...options }) });
}

/** By chips, since the two scans name boards in different orders. */
function wiringIn(file) {
  const { rig } = readRigFile(file);
  const boards = rig.boards.map((board) => ({
    ...board,
    name: `${board.profile.id} ${board.serial}`,
  }));
  return rig.wires.map((wire) => wire.map((end) => endName({ boards }, end)).sort()).sort();
}

async function expectSameWiring(desk, wires, before = () => {}) {
  const out = join(dirname(desk.file), "consoles.yaml");
  const atConsoles = await desk.scan({ out, ports: desk.ports.map(({ path }) => path) });
  before();
  desk.opened.length = 0;
  const { problems } = await desk.through();
  expect(new Set(desk.opened)).toEqual(new Set(["COM1"]));
  expect(wiringIn(desk.file)).toEqual(wiringIn(out));
  expect(wiringIn(desk.file)).toHaveLength(wires);
  const selves = (all) => all.filter(({ kind }) => kind === "self");
  expect(problems).toEqual(selves(atConsoles.problems));
  return problems;
}

/** Drops whole writes on the wires themselves, which imitated faults would spare packets from. */
function lose(desk, links, isLost) {
  for (const [a, p, b, q] of links) {
    for (const { outgoing } of [desk.uart(a, p), desk.uart(b, q)]) {
      const send = outgoing.send.bind(outgoing);
      outgoing.send = (...write) => isLost() || send(...write);
    }
  }
}

function oneIn(ten, seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state % ten === 0;
  };
}

const ring = (boards) => [...line(boards), [boards - 1, 1, 0, 0]];
const MESH = [
  ["STM32F4DISCOVERY", PICO, "ESP32", "ESPRUINOBOARD", "ESPRUINOWIFI"],
  [
    [0, 5, 1, 1],
    [0, 2, 2, 0],
    [1, 0, 3, 3],
    [2, 1, 3, 0],
    [3, 1, 4, 0],
  ],
];

test.each([
  ["an odd ring", PICOS, RING],
  ["a ring whose far board is reached by two ports at once", Array(4).fill(PICO), ring(4)],
  ["two wires between one pair", [PICO, PICO], ring(2)],
  ["a mesh of five types", ...MESH],
])("%s has the wiring that every console gives", async (_, types, links) => {
  await expectSameWiring(await site(types, links), links.length);
});

test("a UART that is wired to itself or its own board is named, as over every console", async () => {
  const desk = await site(
    [PICO, "ESPRUINOBOARD"],
    [
      [0, 0, 1, 0],
      [1, 1, 1, 3],
    ],
  );
  desk.uart(0, 1).outgoing = desk.uart(0, 1).incoming;
  expect(await expectSameWiring(desk, 1)).toHaveLength(3);
});

test("no wire is missed when every wire loses a tenth of what it carries", async () => {
  const links = ring(7);
  const desk = await site(Array(7).fill(PICO), links);
  await expectSameWiring(desk, 7, () => lose(desk, links, oneIn(10, 1)));
});

test("the election goes on undisturbed, and a second scan changes nothing", async () => {
  const desk = await site(Array(4).fill(PICO), line(4));
  await desk.scan();
  const statuses = async () => {
    const session = desk.session();
    await session.start();
    const { leaders } = await session.untilStable(session.patienceMs);
    const all = await Promise.all(session.boards.map((board) => board.exchange()));
    await session.close();
    return [leaders, all.map(({ boot, changes, rewiredStamp }) => [boot, changes, rewiredStamp])];
  };
  const before = await statuses();
  const out = join(dirname(desk.file), "site.yaml");
  await desk.through({ out });
  const text = readFileSync(out, "utf8");
  expect(await desk.through({ out })).toMatchObject({ problems: [], changes: [] });
  expect(readFileSync(out, "utf8")).toBe(text);
  expect(await statuses()).toEqual(before);
});

test("a copy of the desk's file keeps all but its cables, and later a board keeps its own", async () => {
  const desk = await site(PICOS, RING);
  const serials = await Promise.all([0, 1, 2].map(desk.serial));
  const file = (hall, door, roof) => `# The house
version: 1
periodMs: 40
boards:
  - name: roof
    type: PICO_R1_3
    ${roof} # up the ladder
    serial: ${serials[2]}
    power: prompt
  - name: hall
    type: PICO_R1_3
    ${hall}
    serial: ${serials[0]}
  - name: door
    type: PICO_R1_3
    ${door}
    serial: ${serials[1]}
wires:
  - [hall.Serial2, door.Serial1] # blue
  - [door.Serial2, roof.Serial1]
  - [roof.Serial2, hall.Serial1]
`;
  desk.write(file("port: COM1", "Port: COM2\n    socket: 1-1.2\n    dtr: false", "port: COM3"));
  expect(await desk.through()).toMatchObject({
    changes: ["roof: through is now hall", "door: through is now hall"],
    problems: [],
  });
  expect(textOf(desk)).toBe(file("port: COM1", "through: hall", "through: hall"));

  // An ordinary scan gives a board its cable back.
  const { problems } = await desk.scan({ ports: ["COM1", "COM3"] });
  expect(problems.map(({ text }) => text).join()).toMatch(/door was not found. Only .*--through/);
  expect(await desk.through()).toMatchObject({ changes: [], problems: [] });
  expect(textOf(desk)).toBe(file("port: COM1", "through: hall", "port: COM3"));
  expect(desk.notes.at(-1)).toContain("Board roof keeps its own cable");

  // The cable moves to another board, and a board behind the old one is off.
  desk.write(file("port: COM1", "through: hall", "through: hall"));
  desk.ports = [{ ...desk.ports[1], path: "COM1" }];
  desk.network.setPower(2, false);
  await sleep(desk.network.clock, 2000);
  expect(texts(await desk.through())[0]).toMatch(/^Board roof was not found. It stays/);
  expect(textOf(desk)).toBe(file("through: door", "port: COM1", "through: door"));
  expect((await desk.through({ prune: true })).changes).toContain("removed board roof");
  expect(wiringIn(desk.file)).toHaveLength(1);
});

test("a board with the cable that cannot relay is refused, and nothing is written", async () => {
  const desk = await site(PICOS.slice(1), [], (board) => board === 1 && withoutRelay);
  await expect(desk.through()).rejects.toThrow(/COM1: slopenet is not running on it/);
  await expect(desk.through({ through: "COM2" })).rejects.toThrow(/COM2: .* has no relay/);
  await expect(desk.through({ through: "COM9" })).rejects.toThrow(/COM9/);
  await expect(desk.through({ through: "" })).rejects.toThrow(InputError);
  await expect(desk.through({ ports: ["COM2"] })).rejects.toThrow(InputError);
  expect(existsSync(desk.file)).toBe(false);
});

test("a neighbour without the relay is told from an unused port, near the cable or not", async () => {
  const desk = await site(PICOS, line(3), (board) => (board === 2 ? withoutRelay : {}));
  expect(texts(await desk.through({ through: "COM2" }))).toEqual([
    expect.stringMatching(/^a.Serial2 hears a board that answers no packet/),
  ]);
  expect(texts(await desk.through({ prune: true }))).toEqual([
    expect.stringMatching(/^a.Serial2 hears a board that answers no packet/),
  ]);
});

test("a type with no profile is left out with what lies behind it, until --board names one", async () => {
  const own = { ...profileFor(PICO), id: "HOME_MADE" };
  const desk = await site([PICO, own, PICO], line(3));
  expect(texts(await desk.through())).toEqual([
    expect.stringMatching(/on a.Serial2, is left out: there is no profile for its type, HOME_MADE/),
    expect.stringMatching(/lies behind a board that is left out/),
  ]);
  const file = join(dirname(desk.file), "own.json");
  writeFileSync(file, JSON.stringify({ ...own, uarts: own.uarts.slice(1) }));
  expect(texts(await desk.through({ profileFiles: [file] }))[0]).toMatch(/flashed with 2 links/);
  writeFileSync(file, JSON.stringify(own));
  expect(texts(await desk.through({ profileFiles: [file] }))).toEqual([]);
  expect(readRigFile(desk.file).types).toEqual([PICO, "own.json", PICO]);
  expect(await desk.through()).toMatchObject({ changes: [], problems: [] });
});

test("a serial that is another board's, or no serial at all, never reaches the file", async () => {
  const desk = await site(PICOS.slice(1), [[0, 0, 1, 0]]);
  const cases = [
    [JSON.stringify(await desk.serial(0)), /another board gives the same serial/],
    ['"\\x1b[2J\\n- x"', /Chip \\u001b\[2j\\u000a- x, on a.Serial1, is left out/],
    ["7", /The board on a.Serial1 is left out: its answer .* makes no sense/],
  ];
  for (const [serial, problem] of cases) {
    await desk.evaluate(1, `(global.getSerial=function(){return ${serial}},0)`);
    expect(texts(await desk.through())).toEqual([expect.stringMatching(problem)]);
    expect(readRigFile(desk.file).rig.boards).toHaveLength(1);
  }
});

test("a scan that loses a board or is interrupted leaves the file alone", async () => {
  const desk = await site(PICOS.slice(1), line(2));
  const once = (act) => (text) => text.startsWith("Found 2") && act();
  const stop = new AbortController();
  const interrupted = desk.through({ signal: stop.signal, note: once(() => stop.abort()) });
  await expect(interrupted).rejects.toThrow(/abort/);
  await expect(desk.through({ note: once(() => desk.network.setPower(1, false)) })).rejects.toThrow(
    /1 wire from the cable, failed during the scan/,
  );
  expect(existsSync(desk.file)).toBe(false);
  expect((await desk.through()).problems).toMatchObject([{ kind: "unwired" }]);
});

test("a network with more boards than a rig may have is refused", async () => {
  const { session } = await electedRig("ring:3");
  const cable = new Cable(session.consoles[0]);
  const within = (mostBoards) => walk(cable, { mostBoards, note: () => {} });
  expect((await within(3)).boards).toHaveLength(3);
  await expect(within(2)).rejects.toThrow("more than 2 boards");
});

test("a line of 33 ends at the longest route", async () => {
  const desk = await site(Array(33).fill(PICO), line(33));
  const result = await desk.through();
  expect(result.rig.boards).toHaveLength(32);
  expect(texts(result)).toEqual([
    expect.stringMatching(/^f1.Serial2 has a neighbour, .* 31 wires from the cable/),
  ]);
});
