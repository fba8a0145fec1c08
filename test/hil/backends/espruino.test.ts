import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { findEspruino } from "../../../hil/backends/espruino-binary.ts";
import { openBench } from "../../../hil/backends/open.ts";
import { Session } from "../../../hil/session.ts";
import { CLI, scratchFolder, slopenet } from "../../support/cli.ts";
import { ESPRUINO_BIN } from "../../support/espruino.ts";
import { HAS_PTYS, PATIENTLY } from "./desks.ts";

function folderWith(script) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "espruino"), script, { mode: 0o755 });
  return folder;
}

describe.skipIf(process.platform === "win32")("finding the interpreter", () => {
  const NPM = "#!/usr/bin/env node\n";

  test("npm's tool of the same name is passed over, and named if it is the only one", () => {
    const [npm, real] = [folderWith(NPM), folderWith("\x7fELF")];
    expect(findEspruino({ PATH: npm + delimiter + real })).toBe(join(real, "espruino"));
    expect(() => findEspruino({ PATH: npm })).toThrow(/npm's upload tool/);
    expect(() => findEspruino({ PATH: real, ESPRUINO_BIN: join(npm, "espruino") })).toThrow(
      /npm's/,
    );
  });

  test("a folder or a missing file is no interpreter", () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, "espruino"));
    expect(() => findEspruino({ PATH: folder })).toThrow(/no `espruino` on PATH/);
    expect(() => findEspruino({ ESPRUINO_BIN: join(folder, "x") })).toThrow(/not an executable/);
  });

  test("another program gives exit 3 and leaves no folder", async () => {
    const TMPDIR = scratchFolder();
    const other = join(folderWith("#!/bin/sh\nexit 7\n"), "espruino");
    const env = { ...process.env, TMPDIR, ESPRUINO_BIN: other };
    const run = await slopenet(["flash", "line:1", "--backend", "espruino"], { env });
    expect(run.stderr).toMatch(/does not run as Espruino .*status 7.*ESPRUINO_BIN/);
    expect(run.status).toBe(3);
    expect(readdirSync(TMPDIR).filter((name) => name.startsWith("slopenet"))).toEqual([]);
  });
});

/** The processes that work in a folder below `folder`. */
function processesIn(folder) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

describe.skipIf(!ESPRUINO_BIN || !HAS_PTYS)("real interpreters (needs ESPRUINO_BIN)", () => {
  test.skipIf(process.platform !== "linux").each(["SIGINT", "SIGKILL"])(
    "no process or folder outlives a run that gets %s",
    async (signal) => {
      const TMPDIR = scratchFolder();
      const child = spawn(process.execPath, [...CLI, "watch", "line:2", "--backend", "espruino"], {
        env: { ...process.env, TMPDIR },
        stdio: ["ignore", "ignore", "pipe"],
      });
      onTestFinished(() => void child.kill("SIGKILL"));
      // Its first line comes when the boards are up.
      await once(child.stderr, "data");
      expect(processesIn(TMPDIR)).toHaveLength(2);
      child.kill(signal);
      await once(child, "exit");
      await vi.waitFor(() => {
        expect(processesIn(TMPDIR)).toEqual([]);
        expect(readdirSync(TMPDIR).filter((name) => name.startsWith("slopenet"))).toEqual([]);
      }, PATIENTLY);
    },
  );

  test("one that dies during an upload is restarted and flashed again", async () => {
    const session = new Session(await openBench("line:1", { backend: "espruino", seed: "1" }));
    onTestFinished(() => session.close());
    let death;
    const onProgress = () => {
      death ??= session.bench.powerSwitch(0).set(false);
    };
    expect(await session.flash({ onProgress })).toMatchObject([{ ok: true }]);
    expect(death).toBeDefined();
  });

  test("one that ends by itself is reported, and its switch brings it back with its Storage", async () => {
    const session = new Session(await openBench("line:1", { backend: "espruino", seed: "1" }));
    onTestFinished(() => session.close());
    const [{ console }] = session.boards;
    await console.evaluate('require("Storage").write("kept","yes")', z.unknown());
    await console.request(() => "E.reboot()").catch(() => {});
    const read = () => console.evaluate('require("Storage").read("kept")', z.string());
    await vi.waitFor(() => expect(read()).rejects.toThrow(/ended with status 1/), PATIENTLY);
    await session.bench.powerSwitch(0).set(true);
    expect(await read()).toBe("yes");
  });
});
