/**
 * `npm run test:package`: installs the tarball in an empty folder, and uses it as a user would.
 * With `--git`, it installs the last commit from a git URL instead.
 */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = fileURLToPath(new URL("../../", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "slopenet-package-"));
const installed = join(folder, "node_modules", "slopenet");

const node = (args, cwd = folder) =>
  execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe" });
const npm = (args, cwd = folder) => node([process.env.npm_execpath, ...args], cwd);
const slopenet = (line) => npm(["exec", "--no", "--", "slopenet", ...line.split(" ")]);

function check(name, text, pattern) {
  assert.match(text, pattern, `${name} gave:\n${text}`);
  console.log(`ok  ${name}`);
}

function source() {
  if (process.argv.includes("--git")) return `git+${pathToFileURL(root).href}`;
  const output = npm(["pack", "--silent", "--pack-destination", folder], root);
  return join(folder, output.trim().split("\n").at(-1));
}

const USER_CODE = `import { openRig, simulate } from "slopenet";
export const leader: string = (await simulate("ring:3")).leaders[0];
// @ts-expect-error there is no such fault
await (await openRig("ring:3")).run({ name: "x", steps: [{ fault: "explode" }] });`;

try {
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  npm(["install", "--prefer-offline", "--no-audit", "--no-fund", source()]);
  cpSync(join(installed, "docs", "examples"), folder, { recursive: true });

  check("demo", slopenet("demo --seed 1"), /MATCH/);
  check("the protocol example", node(["protocol.mjs"]), /Node [01] leads/);
  check("the simulator example", node(["simulator.mjs"]), /leads after \d+ rounds/);
  check("the rig example", node(["rig.mjs"]), /leads 4 boards/);
  check("the scenarios example", node(["scenarios.mjs"]), /scrambled memory: passed/);
  check(
    "a user's app",
    slopenet("test doors.yaml --rig ring:4 --app doors.ts --record t.jsonl"),
    /1 passed/,
  );
  slopenet("export t.jsonl --app doors.ts --html t.html");
  check("a replay page", readFileSync(join(folder, "t.html"), "utf8"), /<script/);
  check("worker threads", slopenet("sweep ring:4 line:4 --runs 2"), /ring:4/);

  writeFileSync(join(folder, "user.ts"), USER_CODE);
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2022".split(" ");
  check("types", node([tsc, ...flags, "user.ts", "doors.ts"]), /^$/);

  for (const heavy of ["serialport", "@serialport", "esbuild", "@viz-js", "@lydell"])
    rmSync(join(folder, "node_modules", heavy), { recursive: true, force: true });
  check("--help without serialport or esbuild", slopenet("--help"), /Usage/);
  check("sim without them", slopenet("sim ring:4"), /Stable/);
  assert.throws(() => slopenet("flash ring:3"), /Cannot find/, "they were not really gone");
} finally {
  rmSync(folder, { recursive: true, force: true });
}
