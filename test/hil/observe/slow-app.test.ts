import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { loadApp } from "../../../firmware/build/app/load.ts";
import { parseDuration } from "../../../src/duration.ts";
import { scratchFolder } from "../../support/cli.ts";
import { virtualRig } from "../../support/rigs.ts";

const BUSY = "function(){var end=getTime()+0.3;while(getTime()<end){}}";

function appWith(members) {
  const file = join(scratchFolder(), "slow.js");
  writeFileSync(
    file,
    `const busy=${BUSY};export default {wave:{up:()=>1,fold:(a,b)=>a+b},${members}}`,
  );
  return loadApp(file);
}

async function watched(app, periodMs, kernel) {
  const { session } = await virtualRig("line:2");
  const warnings = [];
  session.onWarning = (line) => warnings.push(line);
  await session.start({ app, periodMs, kernel });
  return { session, warnings };
}

test.each([
  ["timer", "setup(){setInterval(busy,2000)}", 400],
  // Several activations may come one after another.
  ["wave function", "onWave(){busy()}", 3000],
])("an app's slow %s is named, and the T that is advised will do", async (_, members, mostMs) => {
  const app = await appWith(members);
  const hasty = await watched(app, 30);
  await hasty.session.watch(6000);
  const advice =
    /^board [01]'s app is too slow for T = 30 ms: it held the processor for ([\d.]+ m?s).* --period (\d+)$/;
  const [, held, period] = advice.exec(hasty.warnings[0]);
  expect(parseDuration(held)).toBeGreaterThanOrEqual(270);
  expect(parseDuration(held)).toBeLessThan(mostMs);

  const { session, warnings } = await watched(app, Number(period));
  expect((await session.untilStable(session.patienceMs)).stable).toBe(true);
  await session.watch(4000);
  expect(warnings).toEqual([]);
  expect(session.boards.map(({ history }) => history.drops)).toEqual([0, 0]);
});

test.each(["js", "native"])(
  "a board that is far too slow still answers and says so (%s)",
  async (kernel) => {
    const { session, warnings } = await watched(
      await appWith("onWave(){busy();busy()}"),
      20,
      kernel,
    );
    await session.watch(20_000);
    expect(warnings[0]).toMatch(/too slow for T = 20 ms/);
    expect(session.boards.map(({ history }) => history.restarts)).toEqual([0, 0]);
  },
);

test("an app is not blamed for its start, the host's requests or a power cut", async () => {
  const { session, warnings } = await watched(await appWith("setup(){busy()}"), 30);
  await session.watch(500);
  await session.consoles[0].evaluate(`(${BUSY})()||0`, z.unknown());
  await session.watch(500);
  await session.inject.setPower(1, false);
  await session.watch(1000);
  await session.inject.setPower(1, true);
  await session.watch(1000);
  expect(warnings).toEqual([]);
});
