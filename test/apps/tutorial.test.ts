import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { slopenet } from "../support/cli.ts";

const DOCS = new URL("../../docs/", import.meta.url);
const read = (path) => readFileSync(new URL(path, DOCS), "utf8");

test("the tutorial's files are the examples, and its commands pass", async () => {
  const page = read("first-app.md");
  expect(page).toContain(read("examples/doors.ts"));
  expect(page).toContain(read("examples/doors.yaml"));
  const commands = [...page.matchAll(/^npx slopenet ((?:sim|watch|test) [^#\n]*)/gm)];
  const cwd = fileURLToPath(new URL("examples", DOCS));
  const runs = [];
  for (const [, command] of commands)
    runs.push(await slopenet([...command.trim().split(" "), "--seed", "1"], { cwd }));
  expect(runs.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(runs[0].stdout).toContain("every node: 2");
  expect(runs.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain("threw");
});
