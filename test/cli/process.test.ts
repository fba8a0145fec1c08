import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, onTestFinished, test } from "vitest";
import { HAS_PTYS } from "../hil/backends/desks.ts";
import { CLI, scratchFolder, slopenet } from "../support/cli.ts";

const COMMANDS = new URL("../../src/cli/commands/", import.meta.url);

test.each(readdirSync(COMMANDS))("the help of %s has an example", async (file) => {
  let help = "";
  const program = new Command().configureOutput({ writeOut: (text) => (help += text) });
  for (const add of Object.values(await import(new URL(file, COMMANDS).href))) add(program);
  const [command] = program.commands;
  command.outputHelp();
  expect(help).toMatch(new RegExp(`Examples?:\\n +slopenet ${command.name()}`));
});

test("field report 24: a board that cannot be reached is named, and the status is 3", async () => {
  const folder = scratchFolder();
  const rig = join(folder, "rig.yaml");
  const port = JSON.stringify(join(folder, "no-such-port"));
  writeFileSync(rig, `version: 1\nboards:\n  - { name: a, type: PICO_R1_3, port: ${port} }\n`);
  const run = await slopenet(["flash", rig, "--json"]);
  expect([run.status, run.json().boards]).toMatchObject([
    3,
    [{ name: "a", ok: false, error: expect.stringContaining("does not exist") }],
  ]);
});

test.skipIf(!HAS_PTYS)(
  "field report 25: with real ports open, Ctrl-C ends the process",
  async () => {
    const child = spawn(process.execPath, [...CLI, "watch", "line:2", "--backend", "pty"]);
    onTestFinished(() => child.kill("SIGKILL"));
    await once(child.stdout, "data");
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
  },
);

test.each([
  [["--help"], false],
  [["sim", "ring:4"], false],
  [["flash", "line:1"], true],
])("field report 28: %j loads serialport: %s", async (args, loads) => {
  const probe = join(scratchFolder(), "probe.cjs");
  writeFileSync(
    probe,
    'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));',
  );
  const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` };
  const { status, stderr } = await slopenet(args, { env });
  expect([status, /node_modules.@?serialport/.test(stderr)]).toEqual([0, loads]);
  expect(stderr).not.toContain("bindings-cpp");
});
