import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { sleep } from "../../../hil/clock.ts";
import { runningChecksum } from "../../../hil/flash/build-name.ts";
import { flashedPeriod } from "../../../hil/flash/flashed-period.ts";
import { checksum } from "../../../hil/flash/image.ts";
import { removeAll } from "../../../hil/flash/remove.ts";
import { scratchFolder } from "../../support/cli.ts";
import { nameOf, STAGES, virtualSite } from "../../support/site.ts";

async function siteOf(topology, options = {}) {
  const key = join(scratchFolder(), "site.key");
  const site = await virtualSite(topology, { key, ...options });
  onTestFinished(() => site.session.close());
  /** Every board runs this program, as `flash` said, and does so after a power cut too. */
  async function expectAllOn(program, results) {
    const names = site.machines.map(() => nameOf(program));
    if (results) expect(results.map(({ build }) => build)).toEqual(names);
    expect(await site.builds()).toEqual(names);
    await site.restartAll();
    expect(await site.builds()).toEqual(names);
  }
  return { ...site, expectAllOn };
}

/** Options that interrupt an update once `isDue` says so of its progress. */
function interrupted(isDue) {
  const controller = new AbortController();
  const onProgress = (_, sent, total) => isDue(sent / total) && controller.abort();
  return { signal: controller.signal, onProgress, abort: () => controller.abort() };
}

test("a ring gets a new build and T in one pass, and keeps its leader until the switch", async () => {
  const { session, site, network, next, update, ask, expectAllOn } = await siteOf("ring:4");
  const { leaders } = await session.untilStable(session.patienceMs);
  const stop = interrupted((share) => share > 0.6);
  const options = { firmware: next(), periodMs: 25 };
  await expect(update({ ...options, ...stop })).rejects.toThrow("aborted");
  const shares = [];
  const late = interrupted(() => false);
  const onProgress = (_, sent, total) => shares.push(sent / total);
  await expect(update({ ...options, ...late, onProgress, onStart: late.abort })).rejects.toThrow(
    "aborted",
  );
  expect(Math.min(...shares)).toBeGreaterThan(0.55);
  expect((await session.untilStable(session.patienceMs)).leaders).toEqual(leaders);
  expect(session.boards.map(({ history }) => history.drops)).toEqual([0, 0, 0, 0]);

  const results = await update(options);
  expect(site.from(0).cable.tally.sent).toBeLessThan(1.8 * (next().length / 16));
  expect(results).toMatchObject(Array(4).fill({ ok: true, skipped: false }));
  await sleep(network.clock, 100);
  await expectAllOn(next(), results);
  expect(await ask("SN_LABEL[0]")).toEqual(Array(4).fill("2"));
  const [console] = session.consoles;
  expect([await runningChecksum(console), await flashedPeriod(console)]).toEqual([
    checksum(next()),
    25,
  ]);
  expect(await update({ ...options, key: undefined })).toMatchObject(
    Array(4).fill({ skipped: true }),
  );
});

test.each([
  ["throws at boot", (old) => old.replace("(", "throw 1;("), "failed to start"],
  ["hangs at boot", (old) => `${old};for(;;);`, /unreachable|did not answer|failed to start/],
  [
    "hangs soon after",
    (old) => `${old};setTimeout(()=>{for(;;);},2000)`,
    /did not answer|failed to start/,
  ],
  [
    "cannot hear",
    (old) => old.replace("(", "Serial1.on=Serial2.on=()=>{};("),
    "did not hear its neighbours",
  ],
])("a build that %s undoes itself", async (_, spoil, error) => {
  const { old, update, expectAllOn } = await siteOf("line:2");
  const results = await update({ firmware: spoil(old) });
  expect(results.map(({ ok }) => ok)).toEqual([false, false]);
  expect(results.map(({ error }) => error).join()).toMatch(error);
  await expectAllOn(old, results);
});

test("boards go back if the host dies before it confirms, and the next run finishes", async () => {
  const { old, next, update, ask, network, expectAllOn } = await siteOf("line:2");
  const stop = interrupted(() => false);
  const onStart = () => network.clock.after(2500, stop.abort);
  await expect(update({ firmware: next(), ...stop, onStart })).rejects.toThrow("aborted");
  expect(await ask("SN_BUILD")).toEqual(Array(2).fill(checksum(next())));
  await sleep(network.clock, 30_000);
  await expectAllOn(old);
  await expectAllOn(next(), await update({ firmware: next() }));
});

// `npm run bench:update -- cuts` tries every stage on every board.
test("power cuts on a relay and on its target, one at each stage, leave whole builds", async () => {
  const { old, next, update, builds, cutPowerAt, restartAll, expectAllOn } = await siteOf("line:2");
  const [file, piece, trial, boot, label] = Object.values(STAGES);
  const cuts = [cutPowerAt(0, file), cutPowerAt(1, piece)];
  for (const [board, stage] of [
    [0, trial],
    [1, label],
    [1, boot],
  ]) {
    cuts.push(cutPowerAt(board, stage));
    const results = await update({ firmware: next() });
    expect(cuts.map((wasCut) => wasCut())).not.toContain(false);
    await restartAll();
    expect(await builds()).toEqual(results.map(({ build }) => build));
    for (const { build } of results) expect([old, next()].map(nameOf)).toContain(build);
  }
  await expectAllOn(next(), await update({ firmware: next() }));
});

test("an update gets through 10% loss on every wire", async () => {
  const { site, next, update, loseOnWires, expectAllOn } = await siteOf("line:3");
  loseOnWires(0.1);
  await expectAllOn(next(), await update({ firmware: next() }));
  const { sent, lost } = site.from(0).cable.tally;
  expect(lost / sent).toBeGreaterThan(0.2);
});

test("a board without room says so and nothing changes, and erased files are room", async () => {
  const { old, next, update, storages, files, expectAllOn } = await siteOf("line:2");
  storages[1].write("log", "x", 0, storages[1].free - 1000);
  const before = files();
  const results = await update({ firmware: next() });
  expect(results.map(({ error }) => error)).toEqual([
    "the update was called off because of board 1",
    expect.stringMatching(/needs [\d,]+ bytes of Storage .* room for 968 bytes/),
  ]);
  expect(files()).toEqual(before);
  await expectAllOn(old, results);
  storages[1].erase("log");
  await expectAllOn(next(), await update({ firmware: next() }));
});

test("a flash over USB, even in a trial, and remove clear what updates leave", async () => {
  const { session, network, old, next, update, storages, expectAllOn } = await siteOf("line:2");
  await expect(update({ relay: false })).rejects.toThrow("no relay");
  await expect(update({ firmware: next(), key: undefined })).rejects.toThrow("--key");
  await update({ firmware: next() });
  const stop = interrupted(() => false);
  const onStart = () => network.clock.after(2500, stop.abort);
  await expect(update({ firmware: next(";"), ...stop, onStart })).rejects.toThrow("aborted");
  const [near, far] = session.consoles;
  await expect(removeAll([near, { board: { name: "1", through: 0 } }])).rejects.toThrow(
    "only over USB",
  );
  await removeAll([far]);
  await far.evaluate("global.untouched=1", z.number());
  await sleep(network.clock, 9000);
  expect(await far.evaluate('[untouched,require("Storage").list()]', z.unknown())).toEqual([1, []]);
  await session.flash({});
  expect(storages[0].list().sort()).toEqual([".bootcde", "slopenet.js", "slopenet.key"]);
  await expectAllOn(old);
});
