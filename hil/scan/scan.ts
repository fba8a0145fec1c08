import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import { InputError, RigError } from "../../src/errors.ts";
import { counted } from "../../src/text.ts";
import { type BoardProfile, builtInProfiles, profileFor } from "../rig/profile.ts";
import { isRigFile, readRigFile } from "../rig/rig-file.ts";
import { diagnose, type Problem } from "./diagnose.ts";
import { candidatesOn, type Desk, type Found, meet } from "./discover.ts";
import { matchBoards } from "./match.ts";
import { record, type Scanned } from "./record.ts";
import { survey } from "./survey.ts";
import { traceThrough } from "./through.ts";

export interface ScanOptions extends Omit<Desk, "profiles" | "known"> {
  /** The rig file to write, or to compare with and update. */
  readonly out: string;
  /** The one port to open. The other boards are then found over the links. */
  readonly through?: string;
  readonly prune?: boolean;
  /** Profile files of the user's own. */
  readonly profileFiles?: readonly string[];
  readonly signal?: AbortSignal;
}

export interface ScanResult {
  readonly rig: Scanned;
  readonly changes: readonly string[];
  readonly problems: readonly Problem[];
}

async function meetAll(desk: Desk): Promise<{ found: Found[]; unreachable: Problem[] }> {
  const candidates = await candidatesOn(desk);
  if (candidates.length > 0) desk.note(`Asking ${counted(candidates.length, "port")}.`);
  const outcomes = await Promise.all(
    candidates.map((candidate) =>
      meet(desk, candidate).catch((error: unknown) => {
        if (!(error instanceof RigError)) throw error;
        const text = error.message.includes(candidate.port)
          ? error.message
          : `${candidate.port}: ${error.message}`;
        return { text, hearsay: candidate.hearsay };
      }),
    ),
  );
  const found = outcomes.filter((outcome) => "console" in outcome);
  const failures = outcomes.filter((outcome) => "text" in outcome);
  if (found.length === 0) {
    const advice =
      "Check that the cables carry data, or name the ports: slopenet scan /dev/ttyUSB0";
    const reasons = failures.length > 0 ? failures.map(({ text }) => text) : [advice];
    throw new RigError(["Found no Espruino board to use.", ...reasons].join("\n"));
  }
  // An old port in the file matters only if some board of the file has not turned up elsewhere.
  const turnedUp = matchBoards(found, desk.known).filter(({ entry }) => entry !== undefined);
  const complete = turnedUp.length === desk.known?.hookups.length;
  const unreachable = failures
    .filter(({ hearsay }) => !(hearsay && complete))
    .map(({ text, hearsay }): Problem => ({ kind: hearsay ? "differs" : "unreachable", text }));
  return { found, unreachable };
}

async function traceAtConsoles(
  found: readonly Found[],
  desk: Desk & Pick<ScanOptions, "signal">,
): Promise<{ rig: Scanned; problems: Problem[] }> {
  desk.note(`Tracing the wires of ${counted(found.length, "board")}.`);
  const boards = matchBoards(found, desk.known);
  const typed = found.map((each, board) => ({ ...each, profile: boards[board].profile }));
  const { wires, problems } = diagnose({ boards }, await survey(typed, desk));
  return { rig: { boards, wires }, problems };
}

/** Finds the boards and their wiring, and writes the rig file. */
export async function scan(options: ScanOptions): Promise<ScanResult> {
  const { out, prune, through, note, profileFiles = [] } = options;
  if (through === "") throw new InputError("--through needs a port, such as /dev/ttyACM0.");
  if (through && options.ports.length > 0)
    throw new InputError("--through opens one port only, so name no others.");
  if (!isRigFile(out)) throw new InputError(`A rig file's name ends in .yaml, unlike "${out}".`);
  const known = existsSync(out) ? readRigFile(out) : undefined;
  const own = new Map(profileFiles.map((file) => [profileFor(file), relative(dirname(out), file)]));
  const inFile = known?.rig.boards.map(({ profile }) => profile) ?? [];
  const desk = {
    ...options,
    ports: through ? [through] : options.ports,
    known,
    profiles: [...own.keys(), ...inFile, ...builtInProfiles()],
  };
  const typeOf = (profile: BoardProfile): string =>
    own.get(profile) ?? known?.types[inFile.indexOf(profile)] ?? profile.id;

  const { found, unreachable } = await meetAll(desk);
  try {
    options.signal?.throwIfAborted();
    const { rig, problems } = through
      ? await traceThrough(found[0], desk, options.signal)
      : await traceAtConsoles(found, desk);
    const recorded = record(rig, { out, known, prune, typeOf, note });
    return {
      rig,
      changes: recorded.changes,
      problems: [...unreachable, ...problems, ...recorded.problems],
    };
  } finally {
    await Promise.all(found.map(({ console }) => console.close()));
  }
}
