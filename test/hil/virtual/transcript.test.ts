import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bench } from "./bench.ts";
import { TRANSCRIPTS } from "./transcripts.ts";

/** Leaves out what differs by design: the place of an error, the logo, the board's name and an image's size. */
function comparable(output) {
  return output
    .replace(/ {4}at [^\n]*\n[^\n]*\n *\^\r\n/g, "")
    .replace(/^.*espruino\.com.*\n>$/s, "BANNER>")
    .replace(/Compacting Flash.*Compressed \d+ bytes to \d+/s, "SAVED")
    .replace(/Loading \d+ bytes/, "Loading N bytes")
    .replace(/^Espruino 2v\S+ \w+/, "Espruino VERSION BOARD");
}

describe("the virtual board", () => {
  test.each(Object.entries(TRANSCRIPTS))("%s", async (_, exchanges) => {
    const [{ type }] = (await bench()).consoles;
    for (const [sent, expected] of exchanges) {
      expect(comparable(await type(sent, 500)), JSON.stringify(sent)).toBe(expected);
    }
  });
});

describe.skipIf(!process.env.ESPRUINO_BIN)("the real interpreter", () => {
  test.each(Object.entries(TRANSCRIPTS))("%s", async (_, exchanges) => {
    const cwd = mkdtempSync(join(tmpdir(), "transcript-"));
    const espruino = spawn(process.env.ESPRUINO_BIN, [], { cwd });
    onTestFinished(() => {
      espruino.kill("SIGKILL");
      rmSync(cwd, { recursive: true, force: true });
    });
    let heard = "";
    espruino.stdout.on("data", (data) => {
      heard += data.toString("latin1");
    });
    for (const [sent, expected] of [["", "BANNER>"], ...exchanges]) {
      espruino.stdin.write(sent, "latin1");
      // Silence has no end to wait for. Anything later spoils the next exchange instead.
      if (expected === "") await new Promise((resolve) => setTimeout(resolve, 150));
      const check = () => expect(comparable(heard), JSON.stringify(sent)).toBe(expected);
      await vi.waitFor(check, { timeout: 3000, interval: 10 });
      heard = "";
    }
  });
});
