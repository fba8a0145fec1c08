import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readRigFile, writeRigFile } from "../../../hil/rig/rig-file.ts";
import { InputError } from "../../../src/errors.ts";
import { scratchFolder } from "../../support/cli.ts";

const SITE = `version: 1
boards:
  - {name: roof, type: PICO_R1_3, through: 007, serial: AB-01, power: prompt}
  - {name: 007, type: PICO_R1_3, port: COM1}
  - {name: door, type: PICO_R1_3, through: 007, serial: ab-02}
  - {name: shed, type: ESP32, port: COM2}
wires:
  - [007.Serial1, door.Serial1]
  - [door.Serial2, roof.Serial1]
`;

function read(text) {
  const file = join(scratchFolder(), "site.yaml");
  writeFileSync(file, text);
  return readRigFile(file);
}

test("through may name a later board, in a mixed rig, and is written back", () => {
  const { rig, hookups } = read(SITE);
  expect(rig.boards.map(({ through }) => through)).toEqual([1, undefined, 1, undefined]);
  expect(hookups).toEqual([{ power: "prompt" }, { port: "COM1" }, {}, { port: "COM2" }]);
  const copy = join(scratchFolder(), "copy.yaml");
  writeRigFile(copy, { rig, hookups });
  const again = readRigFile(copy);
  expect([again.rig, again.hookups]).toEqual([rig, hookups]);
});

test.each([
  ["through: 007", "through: 7", ':3: no board is named "7"'],
  ["through: 007", "through: door", ':3: board "door" has no cable of its own'],
  ["through: 007", "through: roof", ':3: board "roof" cannot be reached through itself'],
  ["through: 007", "through: [007, shed]", ':3: "through" must be text'],
  ["through: 007", 'through: ""', ':3: "through" is empty'],
  [", serial: ab-02", "", ':5: board "door" also needs its serial'],
  ["ab-02", "ab-01", ':5: boards "roof" and "door" are one device'],
  ...["port: COM9", "socket: 1-2", "baud: 9600", "dtr: false", "rts: false"].map((setting) => [
    "power: prompt",
    setting,
    `:3: board "roof" is reached over the links, so it has no ${setting.split(":")[0]}`,
  ]),
])("%s changed to %s is refused by line", (from, to, message) => {
  const reading = () => read(SITE.replace(from, to));
  expect(reading).toThrow(InputError);
  expect(reading).toThrow(message);
});
