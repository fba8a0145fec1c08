import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { openBench } from "../../../hil/backends/open.ts";
import { literal } from "../../../hil/console/board-console.ts";
import { Session } from "../../../hil/session.ts";
import { scratchFolder } from "../../support/cli.ts";
import { ESPRUINO_BIN, HAS_RP2040, NEEDS_RP2040 } from "../../support/espruino.ts";
import { installed, nameOf } from "../../support/site.ts";

/** Storage is so full of erased files that each board must compact it, which moves the running program. */
async function updateOn(backend) {
  const session = new Session(await openBench("line:3", { backend, seed: "1", note: () => {} }));
  onTestFinished(() => session.close());
  const storage = (expression) => `(S=>${expression})(require("Storage"))`;
  const filler = (size) => storage(`(S.write("filler","x",0,${size}),S.erase("filler"),0)`);
  await Promise.all(session.consoles.map((each) => each.evaluate(filler(3000), z.unknown())));
  const key = join(scratchFolder(), "site.key");
  const { next, update, ask, builds } = await installed(session, { key });
  await ask(filler("S.getFree()-2000"));
  const stop = new AbortController();
  const onProgress = (_, sent) => sent > 500 && stop.abort();
  await expect(update({ firmware: next(), onProgress, signal: stop.signal })).rejects.toThrow();
  // These links are slow, so the consoles bring the middle of the program, which the next run finds there.
  for (let at = 2000; at < next().length - 1000; at += 200) {
    const part = literal(next().slice(at, at + 200));
    await ask(storage(`S.write("slopenet.js2",${part},${at})`));
  }
  const results = await update({ firmware: next() });
  const build = nameOf(next());
  expect(results).toMatchObject(Array(3).fill({ ok: true, build }));
  expect(await builds()).toEqual([build, build, build]);
  expect(Math.min(...(await ask(storage("S.getFree()"))))).toBeGreaterThan(20_000);
}

test.skipIf(!ESPRUINO_BIN)(
  "real interpreters are updated through the first (needs ESPRUINO_BIN)",
  () => updateOn("espruino"),
  300_000,
);

test.skipIf(!HAS_RP2040)(
  `emulated Picos are updated through the first (${NEEDS_RP2040})`,
  () => updateOn("rp2040"),
  600_000,
);
