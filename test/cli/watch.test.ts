import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, slopenet } from "../support/cli.ts";

const ABILENE = "../shared/data/topologies/zoo-Abilene.graphml";

test("the demo elects, loses its leader and elects another", async () => {
  const run = await slopenet(["demo", "--seed", "1", "--json"]);
  expect(run.status).toBe(0);
  expect(new Set(run.json().leaders).size).toBe(2);
});

test.skipIf(!existsSync(ABILENE))(
  "watch ends with a tree on the Abilene map (needs ../shared)",
  async () => {
    const { stable, backend, leaders, final } = (
      await slopenet(["watch", ABILENE, "--until-stable", "--json"])
    ).json();
    expect([stable, backend, leaders.length, final.length]).toEqual([true, "virtual", 1, 11]);
    for (const { parent, height } of final)
      expect(final.find(({ name }) => name === parent)?.height ?? -1).toBe(height - 1);
  },
);

test("off a terminal, watch prints plain lines, and names stay text", async () => {
  const file = join(scratchFolder(), "net.graphml");
  writeFileSync(
    file,
    '<graphml><graph><node id="a&#x9b;2J"/><node id="b"/><edge source="a&#x9b;2J" target="b"/></graph></graphml>',
  );
  const run = await slopenet(["watch", file, "--until-stable", "--seed", "1"]);
  expect(run.stdout).toMatch(/\* LEADER[\s\S]*Stable after .*: leader/);
  expect(run.stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("watch exits with 1 if time runs out first", async () => {
  const run = await slopenet(["watch", "ring:4", "--until-stable", "--for", "200ms", "--json"]);
  expect([run.status, run.json().stable]).toEqual([1, false]);
});

test("a bundle that build wrote can be flashed, even to another type of board", async () => {
  const out = join(scratchFolder(), "bundle.js");
  expect((await slopenet(["build", "--out", out, "--json"])).json().bytes).toBe(
    readFileSync(out).length,
  );
  const run = await slopenet(["flash", "star:4", "--firmware", out, "--json"]);
  expect(run.json().boards.map(({ name, ok }) => [name, ok])).toEqual(
    ["0", "1", "2", "3"].map((name) => [name, true]),
  );
});

test("a bundle that throws fails to flash, with the board's own words and exit 3", async () => {
  const file = join(scratchFolder(), "broken.js");
  writeFileSync(file, "nonsense()");
  const run = await slopenet(["flash", "line:2", "--firmware", file]);
  expect([run.status, run.stdout]).toEqual([3, expect.stringMatching(/board 0: FAILED.*nonsense/)]);
});

test.concurrent.each([
  [["watch", "donut:3"], "ring:N"],
  [["watch", "star:5", "--board", "PICO_R1_3"], "Use --board ESPRUINOBOARD"],
  [["watch", "star:9"], "slopenet sim"],
  [["watch", "ring:5000"], "at most 1,000 boards"],
  [["watch", "ring:3", "--board", "UNO"], "PICO_R1_3"],
  [["watch", "ring:3", "--backend", "qemu"], "virtual"],
  [["watch", "ring:3", "--for", "3"], "10s"],
  [["flash", "ring:3", "--firmware", "missing.js"], "slopenet build"],
])("%j exits with 2 and says what would work", async (args, advice) => {
  const run = await slopenet(args);
  expect([run.status, run.stdout]).toEqual([2, ""]);
  expect(run.stderr).toContain(advice);
  expect(run.stderr).not.toContain("    at ");
});
