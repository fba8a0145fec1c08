import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sleep } from "../../../hil/clock.ts";
import { profileFor } from "../../../hil/rig/profile.ts";
import { endName } from "../../../hil/rig/rig.ts";
import { readRigFile } from "../../../hil/rig/rig-file.ts";
import { InputError, RigError } from "../../../src/errors.ts";
import { PICOS, RING, virtualDesk } from "../../support/desk.ts";

const PAIR = PICOS.slice(1);
const kinds = ({ problems }) => problems.map(({ kind }) => kind);
const wiresIn = (file) => {
  const { rig } = readRigFile(file);
  return rig.wires.map((wire) => wire.map((end) => endName(rig, end)).join(" "));
};

test("three bare Picos go from a scan to a leader, and a second scan disturbs nothing", async () => {
  const desk = virtualDesk(PICOS, RING);
  expect((await desk.scan()).problems).toEqual([]);
  expect(wiresIn(desk.file)).toEqual([
    "a.Serial1 c.Serial2",
    "a.Serial2 b.Serial1",
    "b.Serial2 c.Serial1",
  ]);
  expect(readRigFile(desk.file).rig.boards[1].serial).toBe(await desk.serial(1));
  const elect = async (flash) => {
    const session = desk.session();
    if (flash) await session.flash({});
    await session.start();
    const { stable, leaders } = await session.untilStable(session.patienceMs);
    const boots = await Promise.all(
      session.boards.map(async (board) => (await board.exchange()).boot),
    );
    await session.close();
    return { stable, leaders, boots };
  };
  const before = await elect(true);
  expect(before.stable).toBe(true);
  const text = readFileSync(desk.file, "utf8");
  expect(await desk.scan()).toMatchObject({ problems: [], changes: [] });
  expect(readFileSync(desk.file, "utf8")).toBe(text);
  expect(await elect(false)).toEqual(before);
});

test("a board with slopenet and one with a program in RAM are traced, and the program goes on", async () => {
  const desk = virtualDesk(PAIR, [[0, 0, 1, 0]]);
  desk.write("version: 1\nboards: [{name: a, type: PICO_R1_3, port: COM1}]");
  const session = desk.session();
  await session.flash({});
  await session.close();
  await desk.evaluate(1, "(global.n=0,setInterval(function(){n++},100),0)");
  expect((await desk.scan()).problems).toEqual([]);
  expect(wiresIn(desk.file)).toEqual(["a.Serial1 b.Serial1"]);
  const count = await desk.evaluate(1, "n");
  await sleep(desk.network.clock, 1000);
  expect(await desk.evaluate(1, "[n,typeof SN_SCAN]")).toEqual([
    expect.toSatisfy((n) => n >= count + 9),
    "undefined",
  ]);
});

test("the console stays off the link afterwards, where an unscanned board's falls back to it", async () => {
  const desk = virtualDesk(PICOS, [[0, 0, 1, 0]]);
  await desk.scan({ ports: ["COM1", "COM2"] });
  for (const board of [1, 2])
    await desk.evaluate(board, "(setInterval(function(){print(getSerial())},20),0)");
  await sleep(desk.network.clock, 10_000);
  expect([1, 2].map((board) => desk.network.probe(board).console)).toEqual(["USB", "Serial1"]);
});

test("what goes on a wire is a comment with no line end", async () => {
  const desk = virtualDesk(PAIR, [[0, 0, 1, 0]]);
  let sent = "";
  desk.uart(0, 0).outgoing.send = (data) => {
    sent += data;
  };
  await desk.scan({ ports: ["COM1"] });
  expect(sent).toMatch(/^(\/\/[0-9a-f]+)+$/);
});

test("only named ports and known USB ids are typed into, at whichever speed they need", async () => {
  const desk = virtualDesk(
    ["PICO_R1_3", "ESP32", "NUCLEOF401RE"],
    [
      [0, 0, 1, 1],
      [1, 0, 2, 1],
    ],
  );
  await desk.scan();
  expect(desk.opened).toEqual(["COM1"]);
  expect(desk.notes.join()).toContain("COM2 (10c4:ea60)");
  expect((await desk.scan({ ports: ["COM1", "COM2", "COM3"] })).problems).toEqual([]);
  expect(wiresIn(desk.file)).toEqual(["a.Serial1 b.Serial3", "b.Serial2 c.Serial6"]);
  expect(await desk.scan()).toMatchObject({ problems: [], changes: [] });
});

test("a one-way wire is reported with the pins to check, and is not recorded", async () => {
  const desk = virtualDesk(PICOS, RING);
  desk.uart(1, 0).outgoing = undefined;
  expect((await desk.scan()).problems).toEqual([
    {
      kind: "one-way",
      text: "a.Serial2 reaches b.Serial1, but not the other way: check the wire from b B6 to a A3.",
    },
  ]);
  expect(wiresIn(desk.file)).toHaveLength(2);
});

test("a port wired to itself, or to its own board, is reported", async () => {
  const desk = virtualDesk(
    ["PICO_R1_3", "ESPRUINOBOARD"],
    [
      [0, 0, 1, 0],
      [1, 1, 1, 2],
    ],
  );
  desk.uart(0, 1).outgoing = desk.uart(0, 1).incoming;
  const result = await desk.scan();
  expect(kinds(result)).toEqual(["self", "self", "self"]);
  expect(result.problems[0].text).toBe(
    "a.Serial2 is wired to itself: remove the wire from a A2 to a A3.",
  );
  expect(wiresIn(desk.file)).toEqual(["a.Serial1 b.Serial1"]);
});

test("a noisy link is reported with its direction, and is recorded", async () => {
  const desk = virtualDesk(PAIR, [[0, 0, 1, 0]]);
  const line = desk.uart(1, 0).outgoing;
  const send = line.send.bind(line);
  let bytes = 0;
  line.send = (data, ...rest) =>
    send(
      data.replace(/./g, (byte) => (++bytes % 60 ? byte : "\0")),
      ...rest,
    );
  const { problems } = await desk.scan();
  expect(problems).toEqual([
    { kind: "noisy", text: expect.stringContaining("b.Serial1 to a.Serial1 is noisy: 4 of 20") },
  ]);
  expect(wiresIn(desk.file)).toHaveLength(1);
});

test("a TX on two boards' RX, a stranger's chatter and a board with no wire are reported", async () => {
  const desk = virtualDesk(
    [...PICOS, ...PAIR],
    [
      [0, 0, 1, 0],
      [1, 1, 4, 1],
    ],
  );
  const line = desk.uart(0, 0).outgoing;
  desk.uart(0, 0).outgoing = {
    send: (...burst) => [line, desk.uart(2, 0).incoming].map((each) => each.send(...burst)),
  };
  await desk.evaluate(
    4,
    '(Serial2.setup(115200,{tx:A2,rx:A3}),setInterval(function(){Serial2.write("x")},99),0)',
  );
  const result = await desk.scan({ ports: ["COM1", "COM2", "COM3", "COM4"] });
  expect(kinds(result)).toEqual(["one-way", "shared", "stray", "unwired"]);
  expect(wiresIn(desk.file)).toEqual([]);
});

test("a scan keeps what the user wrote, and changes the wiring only with --prune", async () => {
  const desk = virtualDesk(PICOS, RING);
  desk.write(`# My desk
version: 1
boards:
  - name: 007 # the red one
    type: pico_r1_3
    port: COM9
    serial: ${await desk.serial(0)}
    power: {on: [relay, 01], off: [relay, 00], within: 2s}
  - name: b
    type: PICO_R1_3
    port: COM2
  - name: spare
    type: PICO_R1_3
    port: COM1
    serial: abc
wires:
  - [007.Serial2, b.Serial2] # blue
`);
  const result = await desk.scan();
  expect(result.problems.map(({ text }) => text).join("\n")).toMatch(
    /spare was not found[\s\S]*007.Serial2 to b.Serial2 was not found[\s\S]*There is a wire 007.Serial2 to b.Serial1/,
  );
  const text = readFileSync(desk.file, "utf8");
  for (const kept of [
    "# My desk",
    "name: 007 # the red one",
    "type: pico_r1_3",
    "{on: [relay, 01], off: [relay, 00], within: 2s}",
    "# blue",
    "spare had port: COM1",
  ])
    expect(text).toContain(kept);
  expect(readRigFile(desk.file).hookups.map(({ port }) => port)).toEqual([
    "COM1",
    "COM2",
    undefined,
    "COM3",
  ]);
  expect((await desk.scan({ prune: true })).problems).toEqual([]);
  expect(wiresIn(desk.file).sort()).toEqual([
    "007.Serial1 a.Serial2",
    "007.Serial2 b.Serial1",
    "b.Serial2 a.Serial1",
  ]);
  expect(readRigFile(desk.file).rig.boards.map(({ name }) => name)).toEqual(["007", "b", "a"]);
});

test("a file that cannot be read is left as it is, and no port is opened", async () => {
  const desk = virtualDesk(PAIR);
  desk.write("shopping: list");
  await expect(desk.scan()).rejects.toThrow(InputError);
  expect([readFileSync(desk.file, "utf8"), desk.opened]).toEqual(["shopping: list", []]);
});

test("a type with no free UART or no profile is refused, until the user brings one", async () => {
  const pico = profileFor("PICO_R1_3");
  const desk = virtualDesk(
    [pico, { ...pico, id: "MINE" }, { ...pico, id: "PUCKJS" }],
    [[0, 0, 1, 0]],
  );
  expect(
    (await desk.scan()).problems
      .filter(({ kind }) => kind === "unreachable")
      .map(({ text }) => text),
  ).toEqual([
    expect.stringContaining("COM2: there is no profile for its type, MINE"),
    expect.stringContaining("COM3: PUCKJS has no free UART"),
  ]);
  const profile = join(dirname(desk.file), "mine.json");
  writeFileSync(profile, JSON.stringify({ ...pico, id: "MINE" }));
  await desk.scan({ profileFiles: [profile] });
  expect(readRigFile(desk.file).types).toEqual(["PICO_R1_3", "mine.json"]);
});

test("an interrupted scan gives the UARTs back and writes nothing", async () => {
  const desk = virtualDesk(PAIR, [[0, 0, 1, 0]]);
  const controller = new AbortController();
  desk.uart(0, 0).outgoing.send = () => controller.abort(new Error("stop"));
  await expect(desk.scan({ signal: controller.signal })).rejects.toThrow("stop");
  expect([await desk.evaluate(0, "typeof SN_SCAN"), existsSync(desk.file)]).toEqual([
    "undefined",
    false,
  ]);
});

test("field report 8: COM10 and above are opened by their plain names, and sorted by number", async () => {
  const desk = virtualDesk(PICOS, RING);
  for (const [board, path] of ["COM10", "COM9", "COM112"].entries()) desk.ports[board].path = path;
  expect((await desk.scan()).rig.boards.map(({ port }) => port)).toEqual([
    "COM9",
    "COM10",
    "COM112",
  ]);
  expect(desk.opened).toEqual(["COM9", "COM10", "COM112"]);
});

test("field report 9: a listing that fails or is bare is explained, and named ports work without it", async () => {
  const desk = virtualDesk(PAIR, [[0, 0, 1, 0]]);
  desk.list = async () => [{ path: "/dev/ttyACM7" }];
  await expect(desk.scan()).rejects.toThrow(RigError);
  expect(desk.notes.join()).toContain("/dev/ttyACM7 (listed without its USB id)");
  desk.list = () => Promise.reject(new Error("spawn udevadm ENOENT"));
  await expect(desk.scan()).rejects.toThrow(
    /udevadm is not installed.*Ports named by path still work/,
  );
  expect((await desk.scan({ ports: ["COM1", "COM2"] })).problems).toEqual([]);
  [desk.ports[0].board, desk.ports[1].board] = [1, 0];
  const session = desk.session();
  expect((await session.flash({})).map(({ ok }) => ok)).toEqual([true, true]);
  await session.close();
});

test("field report 21: a scan leaves alone a link UART that has the console", async () => {
  const pico = profileFor("PICO_R1_3");
  const overUart = {
    ...pico,
    uarts: pico.uarts.slice(1),
    console: { device: "Serial1", baud: 9600 },
  };
  const desk = virtualDesk([pico, overUart], [[0, 1, 1, 0]]);
  expect((await desk.scan()).problems).toEqual([
    { kind: "console", text: expect.stringContaining("b.Serial1 carries the console") },
  ]);
  expect(wiresIn(desk.file)).toEqual(["a.Serial2 b.Serial2"]);
});
