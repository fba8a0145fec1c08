import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { openBench } from "../../../hil/backends/open.ts";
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
  const onProgress = (_, sent) => sent > 200 && stop.abort();
  await expect(update({ firmware: next(), onProgress, signal: stop.signal })).rejects.toThrow();
  // These boards are slow, so each copies most of the program from its own, and the next run finds it there.
  const copy = 'S.write("slopenet.js2",S.read("slopenet.js",at,1000),at)';
  await ask(storage(`{for(var at=1000;at<${next().length - 1500};at+=1000)${copy};return 0}`));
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
