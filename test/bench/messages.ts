/** A message's latency for each hop, and the rate that a ring of 8 carries, on virtual Picos. All figures are modelled. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { loadApp } from "../../firmware/build/app/load.ts";
import { openBench } from "../../hil/backends/open.ts";
import { sleep } from "../../hil/clock.ts";
import { Session } from "../../hil/session.ts";

const TRIPS = 5;
const FLOOD_MS = 10_000;

/** A board's own message to itself goes to the leader and back, and is timed by one clock. */
const APP = `import { boardId, broadcast, defineApp, send, sendTo } from "slopenet/app";
const B = { taken: 0, got: 0, ms: 0, began: 0,
  trip(text) { B.began = getTime(); sendTo(boardId(), text); },
  flood(toAll, text) { B.timer = setInterval(() => { if ((toAll ? broadcast : send)(text)) B.taken++; }, 200); } };
export default defineApp({
  wave: { up: () => 1, fold: (a, b) => a + b },
  setup() { global.B = B; },
  onMessage() { B.got++; B.ms = 1000 * (getTime() - B.began); },
});`;
const folder = mkdtempSync(join(tmpdir(), "slopenet-"));
writeFileSync(join(folder, "app.ts"), APP);
const app = await loadApp(join(folder, "app.ts"));
rmSync(folder, { recursive: true });

const session = new Session(await openBench("ring:8", { seed: "1", board: "PICO_R1_3" }));
await session.start({ app, kernel: process.argv[2] });
const first = await session.untilStable(session.patienceMs);
const leader = Number(first.leaders[0]);
const ask = (board, code) => session.consoles[board].evaluate(`${code}||0`, z.number());
const askAll = (code) => Promise.all(session.boards.map(({ index }) => ask(index, code)));
const sum = (numbers) => numbers.reduce((a, b) => a + b);
const wait = (ms) => sleep(session.bench.clock, ms);

async function tripMs(depth, text) {
  let total = 0;
  for (let trip = 0; trip < TRIPS; trip++) {
    await ask((leader + depth) % 8, `B.trip(${text})`);
    await wait(700 + depth * (400 + 10 * text.length));
    const ms = await ask((leader + depth) % 8, "(B.got?B.ms:0)");
    if (!ms) throw new Error("a message was lost or late");
    await askAll("(B.got=0)");
    total += ms;
  }
  return total / TRIPS;
}

async function flood(toAll, text) {
  await askAll(`(B.got=B.taken=0,B.flood(${toAll},${text}))`);
  await wait(FLOOD_MS);
  const inTime = await ask(leader, "B.got");
  await askAll("clearInterval(B.timer)");
  for (let before = -1, now = 0; now !== before; now = sum(await askAll("B.got"))) {
    before = now;
    await wait(2000);
  }
  const lost = sum(await askAll("B.taken")) * (toAll ? 8 : 1) - sum(await askAll("B.got"));
  await askAll("(B.got=0)");
  return { rate: (1000 * inTime) / FLOOD_MS, lost };
}

const rows = [];
for (const bytes of [16, 64]) {
  const text = JSON.stringify("x".repeat(bytes - 2));
  const hopMs = ((await tripMs(4, text)) - (await tripMs(1, text))) / 6;
  const [up, all] = [await flood(false, text), await flood(true, text)];
  const { sightings } = await session.poll();
  rows.push({
    bytes,
    "ms a hop": Math.round(hopMs),
    "to the leader, a second": up.rate,
    "to all, a second": all.rate,
    lost: up.lost + all.lost,
    "changes to the tree": sum(sightings.map((now, i) => now.changes - first.sightings[i].changes)),
    "links lost": sum(session.boards.map(({ history }) => history.drops)),
  });
}
await session.close();
console.table(rows);
