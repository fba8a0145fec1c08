/** Which of the boards on the desk are which of the rig file's. */
import { deviceOf } from "../rig/hookup.ts";
import type { RigBoard } from "../rig/rig.ts";
import type { RigFile } from "../rig/rig-file.ts";
import type { Found } from "./discover.ts";

export interface ScannedBoard extends RigBoard {
  /** One that was found over the links has none. */
  readonly port?: string;
  readonly socket?: string;
  readonly baud?: number;
  /** Its place among the rig file's boards, if it has one. */
  readonly entry?: number;
}

/** A board that was found over the links has no candidate. */
export interface Sighting extends Pick<Found, "profile" | "baud"> {
  readonly candidate?: Found["candidate"];
  readonly identity: { readonly serial: string };
}

function* freeNames(taken: readonly string[]): Generator<string, never> {
  for (let index = 0; ; index++) {
    const name = `${String.fromCharCode(97 + (index % 26))}${Math.floor(index / 26) || ""}`;
    if (!taken.includes(name)) yield name;
  }
}

/** The chip's serial decides. Only an entry that has none goes by its socket or port. */
export function matchBoards(
  found: readonly Sighting[],
  known: RigFile | undefined,
): ScannedBoard[] {
  const entries = known?.rig.boards.map((board, at) => ({ ...board, ...known.hookups[at] })) ?? [];
  const reported = found.map(({ identity }) => identity.serial.toLowerCase());
  // The Linux interpreter gives one constant serial, which identifies nothing.
  const serials = reported.map((serial) =>
    reported.indexOf(serial) === reported.lastIndexOf(serial) ? serial : undefined,
  );
  const names = freeNames(entries.map(({ name }) => name));
  const matched = new Set<number | undefined>();
  return found.map(({ candidate, profile, baud }, board) => {
    const { port, location } = candidate ?? {};
    const serial = serials[board];
    const bySerial = entries.findIndex((entry) => serial && entry.serial === serial);
    const byPlace = entries.findIndex(
      (entry) =>
        entry.profile.id === profile.id &&
        (!entry.serial || (!serial && entry.serial === reported[board])) &&
        (entry.socket
          ? entry.socket === location
          : entry.port && port && deviceOf(entry.port) === deviceOf(port)),
    );
    const entry = [bySerial, byPlace].find((index) => index >= 0 && !matched.has(index));
    matched.add(entry);
    const scanned = { serial, port, socket: location, baud, entry };
    if (entry === undefined) return { ...scanned, name: names.next().value, profile };
    const { name, profile: theirs } = entries[entry];
    return { ...scanned, name, profile: theirs.id === profile.id ? theirs : profile };
  });
}
