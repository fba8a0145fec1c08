import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openBench } from "../../../hil/backends/open.ts";
import { builtInProfiles, profileFor } from "../../../hil/rig/profile.ts";
import { Session } from "../../../hil/session.ts";
import { scratchFolder } from "../../support/cli.ts";

async function expectLeader(rig, board) {
  const session = new Session(await openBench(rig, { backend: "virtual", board, seed: "1" }));
  onTestFinished(() => session.close());
  await session.start();
  const { stable, leaders } = await session.untilStable(session.patienceMs);
  expect([stable, leaders.length]).toEqual([true, 1]);
}

test.each(builtInProfiles())("virtual $id boards elect a leader", ({ id, uarts }) =>
  expectLeader(uarts.length > 1 ? "ring:3" : "line:2", id),
);

test.each(readdirSync("boards/rigs"))("the example %s elects a leader on virtual boards", (file) =>
  expectLeader(join("boards/rigs", file)),
);

test("every built-in profile passes the checks that a user's must", () => {
  for (const profile of builtInProfiles())
    expect(profileFor(`boards/${profile.id}.json`)).toEqual(profile);
});

test("a profile of the user's own runs, and its faults are reported by line", async () => {
  const file = join(scratchFolder(), "mine.json");
  const text = JSON.stringify({ ...profileFor("PICO_R1_3"), id: "MINE" }, null, 2);
  writeFileSync(file, `\ufeff${text}`);
  await expectLeader("line:2", file);
  for (const [from, to, message] of [
    ['"B6"', '"B6;reset()"', 'mine.json:8: "tx" must be a name'],
    ['"USB"', '"usb"', '"device" must be USB or'],
    ['"A3"', '"B7"', "B7 is given twice"],
    [/"uarts": \[[^\]]*/, '"uarts": [', "a board needs a free UART"],
  ]) {
    writeFileSync(file, text.replace(from, to));
    expect(() => profileFor(file)).toThrow(message);
  }
});
