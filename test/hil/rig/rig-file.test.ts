import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { profileFor } from "../../../hil/rig/profile.ts";
import { readRigFile, writeRigFile } from "../../../hil/rig/rig-file.ts";
import { InputError } from "../../../src/errors.ts";
import { scratchFolder } from "../../support/cli.ts";

const SAMPLE = "test/data/rig-v1.yaml";
const sample = readFileSync(SAMPLE, "utf8");

function read(text, folder = scratchFolder()) {
  writeFileSync(join(folder, "rig.yaml"), text);
  const { rig, hookups } = readRigFile(join(folder, "rig.yaml"));
  return { rig, hookups };
}

test("version 1 is read, and written back", () => {
  const { rig, hookups } = readRigFile(SAMPLE);
  expect(rig.boards.map(({ name, profile, serial }) => [name, profile.id, serial])).toEqual([
    ["left", "PICO_R1_3", "33003b00-0b513532-39333638"],
    ["007", "ESPRUINOBOARD", undefined],
    ["far.away", "STM32F4DISCOVERY", undefined],
  ]);
  expect(rig.wires).toEqual([
    [
      { board: 0, port: 1 },
      { board: 1, port: 0 },
    ],
    [
      { board: 1, port: 3 },
      { board: 2, port: 5 },
    ],
  ]);
  const hub = ["uhubctl", "-l", "1-1", "-p", "2", "-a"];
  expect(hookups).toEqual([
    { port: "/dev/ttyACM0", power: { on: [...hub, "on"], off: [...hub, "off"], withinMs: 5000 } },
    { port: "COM12", socket: "1-1.4", baud: 9600, dtr: false, rts: true, power: "prompt" },
    { port: "tcp://127.0.0.1:3001" },
  ]);
  const copy = join(scratchFolder(), "copy.yaml");
  writeRigFile(copy, { rig, hookups });
  expect(readRigFile(copy)).toMatchObject({ rig, hookups });
});

test("a BOM, CRLF and another letter case change nothing", () => {
  const saved = sample
    .replaceAll("\n", "\r\n")
    .replaceAll("type: PICO", "Type: pico")
    .replace("Serial2", "SERIAL2");
  expect(read(`\ufeff${saved}`)).toEqual(read(sample));
});

test.each([
  ["version: 1", "version: 2\nnews: yes", ':2: "version" must be 1'],
  ["type: ESPRUINOBOARD", "type: UNO", /:13: Unknown board type "UNO". Choose one of: .*PICO_R1_3/],
  ["type: ESPRUINOBOARD", "type: puckjs", ":13: PUCKJS has no free UART for a link: its only"],
  ["    type: ESPRUINOBOARD\n", "", ':12: "type" is missing'],
  ["baud:", "speed:", ':16: "speed" is not a key. Choose from: name, type, port'],
  ["baud: 9600", "baud: fast", ':16: "baud" must be a whole number'],
  ["dtr: false", "dtr: low", ':17: "dtr" must be true or false'],
  ["power: prompt", "power: uhubctl -a on", ':19: "power" must be prompt, or have commands'],
  [/on: \[.*/, "on: uhubctl -a on", ':9: "on" must be a list of a program'],
  ["within: 5s", "within: 5", ':11: "within" must be a time with its unit'],
  [":3001", "", ':22: "port" must be a device path, COMn or tcp://host:port'],
  ["name: 007", "name: left", ':12: two boards are named "left"'],
  ["  - name: 007", "    name: 007", ":12: name is given twice"],
  ["[left.", "[lift.", ':24: no board is named "lift". Choose from: left, 007, far.away'],
  [
    "left.Serial2",
    "left.Serial6",
    ':24: PICO_R1_3 has no free UART "Serial6". Choose from: Serial1, Serial2',
  ],
  ["007.Serial4", "007.Serial1", ":25: 007.Serial1 is used twice"],
  ["left.Serial2", "007.Serial2", ':24: this wire joins board "007" to itself'],
  ["[left.Serial2, 007.Serial1]", "left-007", ':24: "wires" must each have two ends'],
  [/[\s\S]*/, "", ":1: the file must consist of"],
  [/[\s\S]*/, `a: ${"[".repeat(2000)}${"]".repeat(2000)}`, "nested too deeply"],
  [/[\s\S]*/, "#".repeat(300_000), "over 256 KiB"],
])("a fault is reported by line: %#", (from, to, message) => {
  const reading = () => read(sample.replace(from, to));
  expect(reading).toThrow(InputError);
  expect(reading).toThrow(message);
});

test("field report 7: two entries for one device are refused, under whatever names", () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "tty"), "");
  symlinkSync("tty", join(folder, "by-id"));
  for (const [a, b] of [
    [`port: ${join(folder, "tty")}`, `port: ${join(folder, "by-id")}`],
    ["port: COM12", "port: '\\\\.\\com12'"],
    ["port: /dev/cu.usbmodem1", "port: /dev/tty.usbmodem1"],
    ["serial: AB", "serial: ab"],
    ["socket: 1-2", "socket: 1-2"],
  ]) {
    const text = `version: 1\nboards:\n- {name: a, type: ESP32, ${a}}\n- {name: b, type: ESP32, ${b}}`;
    expect(() => read(text)).toThrow(':4: boards "a" and "b" are one device');
  }
});

test("field report 21: wiring on the console's UART is refused, in a rig file or a profile", () => {
  const folder = scratchFolder();
  const rig = (type) =>
    `version: 1\nboards: [{name: a, type: ${type}}, {name: b, type: ESP32}]\nwires: [[a.Serial1, b.Serial2]]`;
  expect(() => read(rig("ESP32"))).toThrow(
    /:3: Serial1 carries the console of ESP32.*Choose from: Serial2, Serial3/,
  );
  const pico = profileFor("PICO_R1_3");
  writeFileSync(
    join(folder, "mine.json"),
    JSON.stringify({ ...pico, console: { device: "Serial1" } }),
  );
  expect(() => read(rig("mine.json"), folder)).toThrow("mine.json:1: Serial1 carries the console");
});
