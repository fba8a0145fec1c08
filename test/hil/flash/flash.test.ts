import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { sleep } from "../../../hil/clock.ts";
import { literal } from "../../../hil/console/board-console.ts";
import { removeAll } from "../../../hil/flash/remove.ts";
import { tamperedCables } from "../../support/cables.ts";
import { scratchFolder } from "../../support/cli.ts";
import { virtualRig } from "../../support/rigs.ts";

const OWN_CODE = `global.mine="\xe9"+"${"x".repeat(600)}".length`;

/** Sets `began` with its first bytes and `whole` with its last. */
const program = (name) =>
  `global.began="${name}";/*${name.repeat(700)}*/global.SN={v:[1,2,true]};global.whole="${name}"`;

const ask = (session, expression) => session.boards[0].console.evaluate(expression, z.unknown());
const put = (session, name, bytes) =>
  ask(session, `require("Storage").write("${name}",${literal(bytes)})`);
const files = async (session) => (await ask(session, 'require("Storage").list()')).sort();
const remove = (session, backups) => removeAll([session.boards[0].console], backups);

async function powerCycle(network) {
  network.setPower(0, false);
  await sleep(network.clock, 100);
  network.setPower(0, true);
  await sleep(network.clock, 1500);
}

/** One board whose power goes just as request number `cut.at` is sent. */
async function cuttableRig() {
  const cut = { at: -1 };
  const sent = (_, text) => {
    if (cut.at-- === 0) made.network.setPower(0, false);
    return text;
  };
  const made = await virtualRig("line:1", { wrap: tamperedCables({ sent }) });
  return { ...made, cut };
}

test("a board that runs this build is skipped, and a new build is not", async () => {
  const { session } = await virtualRig("ring:3");
  const progress = [];
  await session.flash({ onProgress: (board, sent, total) => progress.push([board, sent / total]) });
  expect(progress.slice(0, 3).map(([board]) => board)).toEqual([0, 1, 2]);
  expect(progress.filter(([, share]) => share === 1)).toHaveLength(3);
  const boots = async () => (await session.poll()).sightings.map(({ boot }) => boot);
  const before = await boots();
  expect((await session.flash({})).map(({ skipped }) => skipped)).toEqual([true, true, true]);
  expect(await boots()).toEqual(before);
  expect(await session.flash({ hooks: false })).toMatchObject(
    Array(3).fill({ ok: true, skipped: false }),
  );
});

test.each(["slopenet", "the user's own"])(
  "a power cut at any request leaves %s program, the new one or none, and the next flash repairs it",
  async (old) => {
    const seen = new Set();
    for (let at = 0, finished = false; !finished; at++) {
      const { session, network, cut } = await cuttableRig();
      const backups = scratchFolder();
      if (old === "slopenet") await session.flash({ firmware: program("a") });
      else await put(session, ".bootcde", 'global.began=global.whole="a"');
      cut.at = at;
      await session.flash({ firmware: program("b"), backups });
      finished = cut.at >= 0;
      cut.at = -1;
      await powerCycle(network);
      const [began, whole] = await ask(session, '[global.began||"",global.whole||""]');
      expect(whole, `cut at request ${at}`).toBe(began);
      seen.add(whole);
      expect(await session.flash({ firmware: program("b"), backups })).toMatchObject([
        { ok: true },
      ]);
      expect(await ask(session, "whole")).toBe("b");
      await remove(session, backups);
      expect(await ask(session, 'global.whole||""')).toBe(old === "slopenet" ? "" : "a");
    }
    expect([...seen]).toEqual(["a", "", "b"]);
  },
);

test("a user's boot code is saved, their other files stay, and remove puts it back", async () => {
  const { session } = await virtualRig("line:1");
  const backups = scratchFolder();
  await put(session, ".bootcde", OWN_CODE);
  await put(session, ".bootrst", "global.hider=1");
  await put(session, "notes", "keep");
  const [{ backup, ok }] = await session.flash({ backups });
  expect(ok).toBe(true);
  expect(readdirSync(backup)).toEqual(["bootcde", "bootrst"]);
  expect(readFileSync(join(backup, "bootcde"), "latin1")).toBe(OWN_CODE);
  expect(await files(session)).toEqual([".bootcde", "notes", "slopenet.js"]);

  expect(await remove(session, backups)).toMatchObject([{ removed: true, restored: backup }]);
  expect(await files(session)).toEqual([".bootcde", ".bootrst", "notes"]);
  expect(await ask(session, 'btoa(require("Storage").read(".bootcde"))')).toBe(btoa(OWN_CODE));
  expect(await ask(session, "[hider,!global.SN]")).toEqual([1, true]);
  expect(await remove(session, backups)).toMatchObject([{ ok: true, removed: false }]);
});

test("a removal that is cut off runs no part of the user's code, and can be run again", async () => {
  for (let at = 0, finished = false; !finished; at++) {
    const { session, network, cut } = await cuttableRig();
    const backups = scratchFolder();
    await put(session, ".bootcde", `global.began=1;${OWN_CODE}`);
    await session.flash({ firmware: "global.SN={v:[1,2,true]}", backups });
    cut.at = at;
    await remove(session, backups);
    finished = cut.at >= 0;
    cut.at = -1;
    await powerCycle(network);
    expect(await ask(session, "!global.began==!global.mine")).toBe(true);
    await remove(session, backups);
    expect([await files(session), await ask(session, "mine")]).toEqual([[".bootcde"], "\xe9600"]);
  }
});

test("boot code that cannot be saved is not replaced", async () => {
  const { session } = await virtualRig("line:1");
  const backups = join(scratchFolder(), "a file");
  writeFileSync(backups, "");
  await put(session, ".bootcde", "global.mine=1");
  expect((await session.flash({ backups }))[0].error).toContain("could not be saved");
  expect(await files(session)).toEqual([".bootcde"]);
});

test("a program that never returns is interrupted", async () => {
  const { session } = await virtualRig("line:1");
  await ask(session, "(setInterval(()=>{for(;;);},10),0)");
  await sleep(session.bench.clock, 100);
  expect(await session.flash({})).toMatchObject([{ ok: true }]);
});

test("a board with no Espruino is told how to get it, and the others are flashed", async () => {
  const received = (board, text) => (board === 1 ? "SyntaxError: invalid syntax\r\n>>> " : text);
  const { session } = await virtualRig("line:3", { wrap: tamperedCables({ received }) });
  const results = await session.flash({});
  expect(results.map(({ ok }) => ok)).toEqual([true, false, true]);
  expect(results[1].error).toMatch(/SyntaxError: invalid syntax.*espruino\.com\/Download/);
});

test("an old Espruino is refused", async () => {
  const { session } = await virtualRig("line:1");
  await ask(session, '(global.process={env:{BOARD:"PICO_R1_3",VERSION:"2v08.11"}},0)');
  expect((await session.flash({}))[0].error).toContain("2v08.11, and slopenet needs 2v15");
});

test("field report 3: a chip that is not the rig's is not written to", async () => {
  const wrap = (bench) => ({
    ...bench,
    rig: { ...bench.rig, boards: [{ ...bench.rig.boards[0], serial: "1234" }] },
  });
  const { session } = await virtualRig("line:1", { wrap });
  expect((await session.flash({}))[0].error).toContain("but the rig says 1234");
  expect(await files(session)).toEqual([]);
});

test("field report 3: nor is one that takes over the port in mid-upload", async () => {
  let target = 0;
  const wrap = (bench) => ({
    ...bench,
    rig: { boards: bench.rig.boards.slice(0, 1), wires: [] },
    locate: () => bench.locate(target),
  });
  const { session, network } = await virtualRig("line:2", { wrap });
  const onProgress = (_, sent) => {
    if (sent < 1000) return;
    target = 1;
    network.setPower(0, false);
  };
  expect((await session.flash({ onProgress }))[0].error).toContain("a different chip");
  expect(await files(session)).toEqual([]);
});

test("field report 17: lost characters and lost acknowledgements cost only a retry", async () => {
  let count = 0;
  let flashing = false;
  const sent = (_, text) => {
    const at = (++count * 37) % text.length;
    return flashing && count % 7 === 0 ? text.slice(0, at) + text.slice(at + 1) : text;
  };
  const received = (_, text) => (flashing && count % 7 === 3 ? "" : text);
  const { session } = await virtualRig("line:1", { wrap: tamperedCables({ sent, received }) });
  await put(session, "slopenet.j", "keep");
  flashing = true;
  expect(await session.flash({})).toMatchObject([{ ok: true }]);
  flashing = false;
  expect(count).toBeGreaterThan(50);
  expect(await files(session)).toEqual([".bootcde", "slopenet.j", "slopenet.js"]);
});

test("field report 19: full Storage is reported in bytes, and rewrites survive compaction", async () => {
  const { session } = await virtualRig("line:1", { board: "ESPRUINOBOARD" });
  await ask(session, 'require("Storage").write("log","x",0,9000)');
  for (const hooks of [true, false, true])
    expect(await session.flash({ hooks, relay: false })).toMatchObject([
      { ok: true, skipped: false },
    ]);
  const [{ error }] = await session.flash({ firmware: `//${"x".repeat(12_000)}` });
  expect(error).toMatch(/needs 12,\d{3} bytes of Storage, and your other files leave 11,448 bytes/);
  expect(await ask(session, '[!!SN,require("Storage").read("log").length]')).toEqual([true, 9000]);
});

test("field report 20: a program travels as data, whatever bytes and line breaks it has", async () => {
  const { session } = await virtualRig("line:1");
  const firmware = 'global.SN={v:[1,2,true]};if(0)\nglobal.a=1;\nelse\nglobal.a="\x03\x10\x13\'"';
  expect(await session.flash({ firmware })).toMatchObject([{ ok: true }]);
  expect(await ask(session, "btoa(a)")).toBe(btoa("\x03\x10\x13'"));
});
