/** An update over the links, from first look to last. docs/updates.md has the whole picture. */
import { crc32 } from "node:zlib";
import { Stored } from "../../firmware/format/slots.ts";
import { Spare } from "../../firmware/format/update.ts";
import { InputError, RigError } from "../../src/errors.ts";
import { counted, printable } from "../../src/text.ts";
import type { Description } from "../cable/describe.ts";
import type { Site } from "../cable/site.ts";
import { buildName } from "../flash/build-name.ts";
import type { FlashOptions, FlashResult } from "../flash/options.ts";
import { farEnds, type Rig, type RigBoard } from "../rig/rig.ts";
import { readKey } from "./key.ts";
import { makeRoomForNext, requireRoom, stage } from "./staging.ts";
import { ifAnswered, onAll, Setback } from "./steps.ts";
import { POLL_MS, Target } from "./target.ts";
import { trialMs, tryOut, untilNoTrial } from "./trial.ts";

function requireUpdatable(program: string): void {
  if (!program.includes(Stored.Key)) {
    throw new InputError(
      "This build has no relay, so boards without a cable could never be reached again. Leave out --no-relay, or flash each board over USB.",
    );
  }
  if (program.length > Spare.MostBytes) {
    throw new InputError(
      `This build has ${counted(program.length, "byte")}, and an update over the links carries at most ${counted(Spare.MostBytes, "byte")}.`,
    );
  }
}

function requireFit({ profile, serial }: RigBoard, found: Description): void {
  if (found.type !== profile.id)
    throw new RigError(printable(`it is a ${found.type}, but the rig says ${profile.id}`));
  if (serial !== undefined && serial.toLowerCase() !== found.serial.toLowerCase())
    throw new RigError(printable(`its chip is ${found.serial}, but the rig says ${serial}`));
  if (found.build === undefined)
    throw new RigError("another tool uploaded its program. Flash it once over USB with --key");
}

/** Gives the problems that stopped a job, by board. */
async function problemsOf(job: () => Promise<unknown>): Promise<ReadonlyMap<number, string>> {
  try {
    await job();
    return new Map();
  } catch (error) {
    if (error instanceof Setback) return error.problems;
    throw error;
  }
}

/**
 * Gives every board its program, or else leaves every board with the one that it had. Only a failure
 * while they are being confirmed can leave some with each.
 */
export async function updateAll(
  rig: Rig,
  site: Site,
  programs: readonly string[],
  periodMs: number,
  options: FlashOptions,
): Promise<FlashResult[]> {
  programs.forEach(requireUpdatable);
  const key = options.key === undefined ? undefined : readKey(options.key);
  const targets = programs.map(
    (program, board) =>
      new Target(board, site.mailbox(board), Buffer.from(program, "latin1"), key, options.signal),
  );
  /** What each board is known to run for good. */
  const runs = new Map<Target, Pick<Description, "build" | "periodMs"> | undefined>();
  const isDone = (target: Target): boolean =>
    runs.get(target)?.build === crc32(target.program) && runs.get(target)?.periodMs === periodMs;
  const wiring = farEnds(rig);
  let changing: Target[] = [];
  let trial: number | undefined;

  const problems = await problemsOf(async () => {
    await onAll(targets, async (target) => {
      const describe = (): Promise<Description> => target.persist(() => target.describe());
      requireFit(rig.boards[target.board], await describe());
      // An update that was cut off may have left a trial, which could end at any moment.
      if ((await target.settled()).onTrial) {
        options.onStep?.("Waiting for an earlier trial to end");
        await untilNoTrial([target], 0);
        await describe();
      }
      runs.set(target, target.description);
    });
    changing = targets.filter((target) => !isDone(target));
    if (changing.length === 0) return;
    if (!key) {
      throw new InputError(
        "An update over the links needs the boards' key. Run `slopenet flash` with --key FILE.",
      );
    }
    await requireRoom(changing);
    for (const target of changing) {
      const names = [runs.get(target)?.build, crc32(target.program)].map((crc) => buildName(crc));
      options.onReplace?.(target.board, names[0], names[1]);
    }
    await stage(wiring, changing, options);
    options.onStart?.();
    options.onStep?.("Trying the new build");
    trial = trialMs(changing, periodMs);
    const others = targets.filter(isDone);
    await tryOut({ changing, others, wiring, periodMs, ms: trial });
    for (const target of changing) runs.set(target, { build: crc32(target.program), periodMs });
    await makeRoomForNext(changing);
  });

  if (problems.size > 0 && changing.length > 0) {
    if (trial !== undefined) {
      options.onStep?.("Waiting for the boards to go back to the old build");
      await targets[0].pause(4 * POLL_MS);
      await untilNoTrial(targets, trial);
    }
    await onAll(targets, async (target) =>
      runs.set(target, await ifAnswered(target.persist(() => target.describe()))),
    );
  }
  const blamed = [...problems.keys()].map((board) => rig.boards[board].name).join(", ");
  return targets.map((target) => {
    const found = runs.get(target);
    const common = {
      name: rig.boards[target.board].name,
      bytes: target.program.length,
      build: found ? buildName(found.build) : null,
    };
    if (isDone(target)) return { ...common, ok: true, skipped: !changing.includes(target) };
    const own = problems.get(target.board);
    const others = `the update was called off because of board${problems.size > 1 ? "s" : ""} ${blamed}`;
    return { ...common, ok: false, error: own ?? others };
  });
}
