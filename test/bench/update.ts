/**
 * How long an update over the links takes, in the modelled time of virtual Picos, and what each kind of power
 * cut leaves. Usage: npm run bench:update -- [TOPOLOGY[@LOSS%][/js] | cuts]...
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { nameOf, STAGES, virtualSite } from "../support/site.ts";

const folder = mkdtempSync(join(tmpdir(), "slopenet-"));
const key = join(folder, "site.key");

function report(isRight, line) {
  console.log(`${line}${isRight ? "" : " FAILED"}`);
  if (!isRight) process.exitCode = 1;
}

async function time(job) {
  const [, topology, loss = 0, kernel] = /^(.*?)(?:@(\d+)%)?(?:\/(js))?$/.exec(job);
  const { session, network, next, update, builds, loseOnWires } = await virtualSite(topology, {
    key,
    kernel,
  });
  loseOnWires(loss / 100);
  const began = network.clock.now();
  const seconds = () => `${((network.clock.now() - began) / 1000).toFixed(1)} s`;
  const steps = [];
  const results = await update({
    firmware: next(),
    onStep: (step) => steps.push(`${step.split(" ")[0].toLowerCase()} from ${seconds()}`),
  });
  const line = `${job}: ${next().length} bytes in ${seconds()}, modelled (${steps.join(", ")})`;
  const errors = new Set(results.flatMap(({ error }) => error ?? []));
  const isRight = errors.size === 0 && (await builds()).every((build) => build === nameOf(next()));
  report(isRight, [line, ...errors].join("; "));
  await session.close();
}

/** Every stage of a board's second update, on the board with the cable, on a relay and on the last. */
async function cuts() {
  for (const board of [0, 1, 2]) {
    for (const [stage, isDue] of Object.entries(STAGES)) {
      const site = await virtualSite("line:3", { key });
      const [first, second] = [site.next(), site.next(";")];
      await site.update({ firmware: first });
      const wasCut = site.cutPowerAt(board, isDue);
      const told = (await site.update({ firmware: second })).map(({ build }) => build);
      await site.restartAll();
      const found = await site.builds();
      const words = found.map(
        (build) => ({ [nameOf(first)]: "old", [nameOf(second)]: "new" })[build],
      );
      const isMended = (await site.update({ firmware: second })).every(({ ok }) => ok);
      const isRight = wasCut() && words.every(Boolean) && `${told}` === `${found}` && isMended;
      report(isRight, `board ${board} loses power at ${stage}: ${words.join(", ")}`);
      await site.session.close();
    }
  }
}

const jobs = process.argv.slice(2);
try {
  for (const job of jobs.length > 0 ? jobs : ["ring:8", "line:8", "line:32", "line:4@10%", "cuts"])
    await (job === "cuts" ? cuts() : time(job));
} finally {
  rmSync(folder, { recursive: true });
}
