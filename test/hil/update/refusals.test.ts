import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Kind } from "../../../firmware/format/relay.ts";
import { Command, UpdateOperation, Verdict } from "../../../firmware/format/update.ts";
import { checksum } from "../../../hil/flash/image.ts";
import { farEnds } from "../../../hil/rig/rig.ts";
import { readKey, readOrMakeKey } from "../../../hil/update/key.ts";
import { sendPieces, tokenOf } from "../../../hil/update/pieces.ts";
import { Target } from "../../../hil/update/target.ts";
import { below, seeded } from "../../../src/random.ts";
import { scratchFolder } from "../../support/cli.ts";
import { virtualSite } from "../../support/site.ts";

const PROGRAM = Buffer.from(`global.SN=1;/*${"a short program ".repeat(9)}*/`);

async function keyed(kernel, key = join(scratchFolder(), "site.key")) {
  const made = await virtualSite("line:2", { key, kernel });
  onTestFinished(() => made.session.close());
  async function targetOf(board, program = PROGRAM) {
    const target = new Target(board, made.site.mailbox(board), program, readKey(key));
    await target.describe();
    return target;
  }
  const begin = (target) =>
    target.command(Command.Begin, tokenOf(target), PROGRAM.length, PROGRAM.readInt32LE(0));
  const fill = (target) => {
    const words = new Set(Array(Math.ceil(PROGRAM.length / 4)).keys());
    words.delete(0);
    return sendPieces(farEnds(made.session.bench.rig), new Map([[target, words]]), () => {});
  };
  return { ...made, targetOf, begin, fill };
}

test("a wrong key, or a board with none, changes nothing", async () => {
  const { next, update, files, storages } = await keyed();
  const key = join(scratchFolder(), "other.key");
  readOrMakeKey(key);
  storages[0].erase("slopenet.key");
  const before = files();
  const results = await update({ firmware: next(), key });
  expect(results.map(({ error }) => error)).toEqual([
    expect.stringContaining("holds no key"),
    expect.stringContaining("refused the key"),
  ]);
  expect(files()).toEqual(before);
});

test.each(["native", "js"])("%s: only the image that was signed is switched to", async (kernel) => {
  const { targetOf, begin, fill, storages } = await keyed(kernel);
  const changed = Buffer.from(PROGRAM.toString().replace("short", "wrong"));
  const [target, other] = [await targetOf(1), await targetOf(1, changed)];
  const switchOver = () => target.command(Command.Switch, checksum(`${changed}`), 17, 9);
  await begin(other);
  await fill(other);
  expect(storages[1].read("slopenet.js2")).toBe(`${changed}`);
  await expect(target.command(Command.Check)).rejects.toThrow("refused the image");
  await expect(switchOver()).rejects.toThrow("refused the Switch");
  // A check that passed counts for nothing once the file has been opened again.
  await other.command(Command.Check);
  await begin(target);
  await expect(switchOver()).rejects.toThrow("refused the Switch");
  // And no piece gets in after a check.
  await expect(target.command(Command.Check)).rejects.toThrow("refused the image");
  await fill(target);
  expect(storages[1].read("slopenet.js2")).toMatch(/^glob\xff+$/);
  await expect(target.command(Command.Confirm)).rejects.toThrow("refused the Confirm");
});

test("a command that is played again, or to another board, is refused", async () => {
  const { targetOf, begin, storages, files, restartAll } = await keyed();
  const targets = [await targetOf(0), await targetOf(1)];
  const calls = vi.spyOn(targets[1].mailbox, "call");
  await begin(targets[1]);
  const recorded = calls.mock.calls.find(([operation]) => operation === UpdateOperation.Command);
  storages[1].erase("slopenet.js2");
  const before = files();
  for (let boot = 0; boot < 2; boot++) {
    for (const target of targets) {
      await target.settled();
      await target.mailbox.call(...recorded);
      expect((await target.settled()).verdict).toBe(Verdict.WrongTag);
    }
    await restartAll();
  }
  expect(files()).toEqual(before);
});

test("random packets and commands never write to Storage or stop the election", async () => {
  const { session, site, storages, targetOf } = await keyed();
  const { leaders } = await session.untilStable(session.patienceMs);
  const changes = storages.flatMap((storage) =>
    ["write", "erase", "compact"].map((method) => vi.spyOn(storage, method)),
  );
  const random = seeded("1", "packets");
  const word = () => (random() < 0.3 ? 0 : below(random, 2 ** 32) | 0);
  const words = (length) => Array.from({ length }, word);
  const target = await targetOf(1);
  for (let round = 0; round < 300; round++) {
    const kind = below(random, 4);
    await site.from(0).cable.send({
      route: [0].slice(below(random, 2)),
      kind,
      offset: below(random, 256),
      tag: kind === Kind.Piece ? 0 : below(random, 64),
      data: Buffer.from(Int32Array.from(words(6)).buffer),
    });
  }
  for (let command = -1; command <= Command.Tidy + 1; command++) {
    await target.settled();
    await target.spare(word(), word());
    await target.mailbox.call(UpdateOperation.Command, [command, ...words(7)]);
    expect((await target.settled()).verdict).toBe(Verdict.WrongTag);
  }
  for (const change of changes) expect(change).not.toHaveBeenCalled();
  expect((await session.untilStable(session.patienceMs)).leaders).toEqual(leaders);
});

test("checking a tag leaves nothing in the buffer that the host can read", async () => {
  const { targetOf, begin, machines } = await keyed("native");
  const target = await targetOf(1);
  const calls = vi.spyOn(target.mailbox, "call");
  await begin(target);
  // The last state is the tag with the subkey over it, and the last block is the command with the same.
  const [, words] = calls.mock.calls.find(([operation]) => operation === UpdateOperation.Command);
  const subkey = Buffer.from(target.key.stored(), "latin1").subarray(16);
  const secrets = words.map((word, at) => word ^ subkey.readInt32LE(4 * (at % 4)));
  const held = machines[1].interpreter.realm.evaluate("[...new Int32Array(SN.R.buffer,0,600)]");
  expect(held.filter((word) => secrets.includes(word))).toEqual([]);
});
