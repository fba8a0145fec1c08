import { expect, test } from "vitest";
import { loadApp } from "../../firmware/build/app/load.ts";
import { scenarioOf } from "../../hil/fuzz/campaign.ts";
import { rerunCommand } from "../../hil/fuzz/replay.ts";
import { trial } from "../../hil/fuzz/trial.ts";
import { virtualRig } from "../support/rigs.ts";
import { broken } from "./mail-support.ts";
import { appFile } from "./support.ts";

const LISTENER = `export default defineApp({
  wave: { up: () => 1, fold: (a, b) => a + b },
  onMessage() {},
  onSetting() {},
});`;
let loaded: ReturnType<typeof loadApp> | undefined;
const listener = () => (loaded ??= loadApp(appFile(LISTENER)));

const STORM = [
  { fault: "duplicates", wire: "all", rate: "60%" },
  { wait: "20T" },
  { fault: "delay", wire: "all", by: "600ms" },
  { wait: "70T" },
  { fault: "corrupt", board: "all", seed: 4 },
  { wait: "10T" },
].map((step) => ({ step, lasting: false }));

async function failureOf(options) {
  const { session } = await virtualRig("line:2");
  await session.start({ app: await listener(), ...options });
  return (await trial(session, scenarioOf(STORM, "1"), "1")).failure;
}

test("sound firmware passes a storm with messages and settings", async () => {
  expect(await failureOf({ kernel: "js" })).toBeUndefined();
});

test.each([
  ["delivered twice", "messages.ts", /M\[box\] = draw\(\);\s+admit/, "admit"],
  ["a queue of more than 5", "messages.ts", ">= Queue.OwnSlots", "> 99"],
  ["never emptied", "mail-out.ts", "pumpLane(MailAt.Up, ticks);", ""],
  [
    "a setting that nobody wrote",
    "setting.ts",
    /held\[SettingAt.Crc\] = crc32/,
    "bytesOf(held, 1, 18).set(jsonOf(0)); $&",
  ],
  ["different settings", "setting.ts", "held.set(arriving);", ""],
])("a storm finds firmware of which it can say: %s", async (reason, file, from, to) => {
  expect(await failureOf({ firmware: await broken(await listener(), file, from, to) })).toEqual({
    kind: "mail",
    reasons: expect.arrayContaining([expect.stringContaining(reason)]),
  });
});

test("such a failure is replayed as its whole campaign", () => {
  expect(rerunCommand(3, "7", { rig: "ring:4", app: "a.ts" })).toBe(
    "slopenet fuzz ring:4 --app a.ts --seed 7 --runs 3 --shard 3/3",
  );
});
