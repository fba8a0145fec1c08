import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { z } from "zod";
import { encodeJson } from "../../hil/apps/json.ts";
import { sendMessage } from "../../hil/apps/messages.ts";
import { readRecord, readSetting, writeSetting } from "../../hil/apps/setting.ts";
import { openBench } from "../../hil/backends/open.ts";
import { sleep } from "../../hil/clock.ts";
import { removeAll } from "../../hil/flash/remove.ts";
import { periodOf } from "../../hil/rig/rig.ts";
import { Session } from "../../hil/session.ts";
import { ESPRUINO_BIN } from "../support/espruino.ts";
import { electedRig } from "../support/rigs.ts";
import { postman } from "./mail-support.ts";

const S = 'require("Storage")';
const run = (session, board, code) => session.consoles[board].evaluate(code, z.unknown());
const settings = async (session, ms = 3000) =>
  (await session.watch(ms)).boards.map(({ setting }) => setting);

/** Puts a record in a board's Storage, and restarts the board. */
async function plant(session, board, version, value, damage = 0) {
  const record = Buffer.concat([Buffer.alloc(4), encodeJson(value, "setting"), Buffer.alloc(4)]);
  record.writeInt32LE(version);
  record.writeInt32LE(crc32(record.subarray(0, 76)) ^ damage, 76);
  await run(session, board, `${S}.write("slopenet.set",atob("${record.toString("base64")}"))`);
  await session.inject.reboot(board, "");
}

test("the setting reaches a latecomer, and outlives reboots and corruption", async () => {
  const { session, picture } = await electedRig("line:3", { app: await postman() });
  expect(picture.boards.map(({ setting }) => setting)).toEqual([null, null, null]);
  await session.inject.setPower(2, false);
  await sendMessage(session, { to: 0, message: ["set", { limit: 21 }] });
  await session.watch(2000);
  await session.inject.setPower(2, true);
  expect(await settings(session)).toEqual(Array(3).fill({ limit: 21 }));

  const free = await run(session, 0, `${S}.getFree()`);
  await writeSetting(session, { limit: 21 });
  await session.inject.setPowers([0, 1, 2], false);
  await session.inject.setPowers([0, 1, 2], true);
  for (const board of [0, 1, 2]) await session.inject.scramble(board, 9 + board);
  const { boards } = await session.watch(2000);
  expect(boards.map(({ setting, output }) => [setting, output.told])).toEqual(
    Array(3).fill([{ limit: 21 }, 1]),
  );
  expect(await run(session, 0, `${S}.getFree()`)).toBe(free);

  await plant(session, 1, 1000, "damaged", 1);
  expect(await settings(session)).toEqual(Array(3).fill({ limit: 21 }));

  await plant(session, 0, 5, "a");
  await plant(session, 2, 5, "b");
  expect([["a"], ["b"]]).toContainEqual([...new Set(await settings(session, 4000))]);

  await plant(session, 0, 2 ** 31 - 1, "last");
  await expect(writeSetting(session, 1)).rejects.toThrow("at its maximum");
  await removeAll(session.consoles, undefined);
  expect(await run(session, 0, `${S}.list()`)).toEqual([]);
});

/** Leaves board 1 of two with no free Storage, and then with some that is erased. */
async function outlastsFullStorage(session) {
  const period = periodOf(session.bench.rig);
  await run(session, 1, `${S}.write("big","x",0,${S}.getFree()-200)`);
  await expect(writeSetting(session, 1, 1)).rejects.toThrow("Storage is full");
  await writeSetting(session, 2, 0);
  expect(await settings(session, 12 * period)).toEqual([2, 2]);
  expect(await run(session, 1, `${S}.list("slopenet.set")`)).toEqual([]);
  const { boot } = session.boards[1];
  await session.inject.setPower(0, false);
  await run(session, 1, `${S}.erase("big")||0`);
  await sleep(session.bench.clock, 30 * period);
  await session.watch(20 * period, () => session.boards[1].boot !== boot);
  expect(session.boards[1].boot).not.toBe(boot);
  expect(await readSetting(session.boards[1])).toBe(2);
  expect((await readRecord(session.boards[1])).version).toBe(1);
}

test("a board whose Storage is full passes the setting on, and makes room when it can", async () => {
  await outlastsFullStorage((await electedRig("line:2", { app: await postman() })).session);
});

test.skipIf(!ESPRUINO_BIN)(
  "the real interpreter makes room too",
  async () => {
    const session = new Session(await openBench("line:2", { backend: "espruino", seed: "1" }));
    try {
      await session.start({ app: await postman() });
      await session.untilStable(session.patienceMs);
      await outlastsFullStorage(session);
    } finally {
      await session.close();
    }
  },
  90_000,
);
