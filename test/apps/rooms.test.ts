import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { profileFor } from "../../hil/rig/profile.ts";
import { loadDevices } from "../../hil/scenarios/devices.ts";
import { scratchFolder, slopenet } from "../support/cli.ts";

const DOCS = new URL("../../docs/", import.meta.url);
const read = (path) => readFileSync(new URL(path, DOCS), "utf8");
const cwd = fileURLToPath(new URL("examples", DOCS));

test("the page's files are the examples, and its scenarios pass", async () => {
  const page = read("rooms.md");
  for (const file of ["rooms.ts", "rooms.yaml", "rooms-devices.mjs"])
    expect(page).toContain(read(`examples/${file}`));
  const [, command] = /^npx slopenet (test .*)/m.exec(page);
  const { status, stdout, stderr } = await slopenet([...command.split(" "), "--seed", "1"], {
    cwd,
  });
  expect(stdout).toContain("3 passed, 0 failed, 0 skipped");
  expect(stderr).not.toContain("warning");
  expect(status).toBe(0);
});

test("the example fits a Pico twice", async () => {
  const out = join(scratchFolder(), "rooms.js");
  const { bytes } = (
    await slopenet(["build", "--app", "rooms.ts", "--out", out, "--json"], { cwd })
  ).json();
  const loaderKeyAndSetting = 1500;
  expect(2 * bytes + loaderKeyAndSetting).toBeLessThanOrEqual(profileFor("PICO_R1_3").storageBytes);
});

test.each([
  ["export default {", /Cannot load .*devices.mjs/],
  ["export const devices = {};", /must export each board's devices/],
  ["export default { 0: null };", /must export each board's devices/],
])("a bad file of devices is refused: %s", async (text, message) => {
  const file = join(scratchFolder(), "devices.mjs");
  writeFileSync(file, text);
  await expect(loadDevices(file)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});
