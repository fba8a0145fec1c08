import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { appFile } from "../apps/support.ts";
import { serve } from "../hil/backends/desks.ts";
import { scratchFolder, slopenet } from "../support/cli.ts";

test("a reflash is announced, and --no-flash tests only the build that is there", async () => {
  const served = await serve(scratchFolder(), ["line:1", "--tcp"], onTestFinished);
  const watch = (...args) => slopenet(["watch", served.file, "--for", "1ms", "--json", ...args]);
  const first = await watch("--app", "count", "--kernel", "js");
  const [, build] = /board 0: flashing build (\w{8})\n/.exec(first.stderr);
  expect(first.json().builds).toEqual({ 0: `${build} (app count)` });
  const refused = await slopenet(["test", "--rig", served.file, "--app", "blink", "--no-flash"]);
  expect([refused.status, refused.stdout]).toEqual([3, ""]);
  expect(refused.stderr).toContain(`board 0 runs build ${build} (app count), not `);
  const kept = await watch("--app", "count", "--no-flash");
  expect([kept.status, kept.json().builds]).toEqual([0, first.json().builds]);
  expect(kept.stderr).not.toContain("flashing");
});

test("an app that hangs fails with status 1, and each form of the report names its build", async () => {
  const app = appFile(
    "let n = 0; export default defineApp({ onWave() { n = n + 1; while (n > 3) n = n | 4; } });",
  );
  const [junit, html] = ["out.xml", "out.html"].map((name) => join(scratchFolder(), name));
  const options = [
    "--rig",
    "line:1",
    "--app",
    app,
    "--kernel",
    "native",
    "--json",
    "--junit",
    junit,
    "--html",
    html,
  ];
  const run = await slopenet(["test", "election", ...options]);
  const { failed, builds, scenarios } = run.json();
  expect([run.status, failed]).toEqual([1, 1]);
  expect(scenarios[0].failure).toContain("the app app.ts is the likely cause");
  expect(builds[0]).toMatch(/^\w{8} \(native, app app.ts\)$/);
  expect(readFileSync(junit, "utf8")).toMatch(/<failure message="board 0 hung/);
  expect(readFileSync(junit, "utf8")).toContain(builds[0]);
  const [, packed] = /id="recording"[^>]*>([^<]*)/.exec(readFileSync(html, "utf8"));
  expect(gunzipSync(Buffer.from(packed, "base64")).toString()).toContain(builds[0]);
});
