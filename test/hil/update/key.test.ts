import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { z } from "zod";
import { logConsoles } from "../../../hil/console/log.ts";
import { Key, readKey, readOrMakeKey } from "../../../hil/update/key.ts";
import { tamperedCables } from "../../support/cables.ts";
import { scratchFolder } from "../../support/cli.ts";
import { virtualRig } from "../../support/rigs.ts";

const DIGITS = "00112233445566778899aabbccddeeff";
const counting = (length) => Buffer.from(Array.from({ length }, (_, at) => at));

// From the vectors of Nicky Mouha's reference code, chaskey12.c. Updates use only whole blocks.
test.each([
  [16, "d13970d7be9b2350"],
  [32, "b465c2412610bf84"],
  [48, "aa047f07c5ae8db4"],
])("Chaskey-12 gives the published tag for %i bytes", (length, tag) => {
  expect(new Key(Buffer.from(DIGITS, "hex")).tag(counting(length)).toString("hex", 0, 8)).toBe(tag);
});

test("a key file is made once, for its owner alone, and a key prints as nothing", () => {
  const folder = scratchFolder();
  const file = join(folder, "site.key");
  expect(() => readKey(file)).toThrow("there is no such file");
  const key = readOrMakeKey(file);
  expect(readOrMakeKey(file).stored()).toBe(key.stored());
  expect([readdirSync(folder), statSync(file).mode & 0o777]).toEqual([["site.key"], 0o600]);
  expect(readOrMakeKey(join(folder, "other.key")).stored()).not.toBe(key.stored());
  expect([inspect(key), JSON.stringify(key)]).toEqual(["Key {}", "{}"]);
  writeFileSync(file, `\ufeffslopenet-key 1 ${DIGITS.toUpperCase()}\r\n`);
  expect(Buffer.from(readKey(file).stored(), "latin1").toString("hex", 0, 16)).toBe(DIGITS);
});

test.each([
  ["", "not a key file"],
  [DIGITS, "not a key file"],
  [`slopenet-key 2 ${DIGITS}`, "version 2"],
  [`slopenet-key 1 ${DIGITS.slice(0, 31)}`, "damaged"],
])("the file %j is refused, unquoted and unchanged", (text, problem) => {
  const file = join(scratchFolder(), "site.key");
  writeFileSync(file, text);
  expect(() => readOrMakeKey(file)).toThrow(problem);
  expect(() => readOrMakeKey(file)).not.toThrow("2233");
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("a board that echoes the key puts it in no log, and a flash without a key keeps it", async () => {
  const folder = scratchFolder();
  const [key, log] = ["site.key", "log"].map((name) => join(folder, name));
  const stored = btoa(readOrMakeKey(key).stored());
  const heard = [];
  const sent = (_, text) => {
    heard.push(text);
    return text.includes(stored) ? text.replace("\x10", "") : text;
  };
  const { session } = await virtualRig("line:1", { wrap: tamperedCables({ sent }) });
  const [console] = session.consoles;
  logConsoles([console], log);
  const firmware = "global.SN={v:[1,2,true]}";
  const results = [];
  for (const options of [{ firmware, key }, { firmware, key }, { firmware: `${firmware};` }])
    results.push(...(await session.flash(options)));
  expect(results.map(({ skipped }) => skipped)).toEqual([false, true, false]);
  const output = [readFileSync(log, "utf8"), JSON.stringify(results), console.recentText].join();
  expect(heard.join()).toContain(stored);
  expect(output).toContain("slopenet.js");
  expect(output).not.toContain(stored.slice(0, 8));
  expect(await console.evaluate('btoa(require("Storage").read("slopenet.key"))', z.string())).toBe(
    stored,
  );
});
