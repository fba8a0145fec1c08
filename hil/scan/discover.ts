/** Which ports a scan may type into, and which Espruino boards are behind them. */
import { InputError, RigError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";
import { type Identity, identify } from "../agent/identity.ts";
import type { Bench } from "../backends/bench.ts";
import { foreignName, mayBeBoard } from "../backends/physical-makers.ts";
import { addressOf, listPorts, usbId } from "../backends/physical-ports.ts";
import type { Clock } from "../clock.ts";
import { BoardConsole } from "../console/board-console.ts";
import { SilenceError } from "../console/connection.ts";
import type { BindingInterface, PortInfo } from "../ports/binding-types.ts";
import { deviceOf, type Hookup, isTcp } from "../rig/hookup.ts";
import { type BoardProfile, builtInProfiles, REFUSED_TYPES } from "../rig/profile.ts";
import type { RigFile } from "../rig/rig-file.ts";

export interface Desk {
  /** Lists and opens ports. */
  readonly binding: BindingInterface;
  readonly clock: Clock;
  readonly runId: string;
  /** Only these are scanned, if there are any. */
  readonly ports: readonly string[];
  readonly baud?: number;
  /** Of two with one id, the earlier counts. */
  readonly profiles: readonly BoardProfile[];
  /** The rig file that is there already. */
  readonly known?: RigFile;
  readonly note: (line: string) => void;
}

export interface Candidate extends Hookup {
  readonly port: string;
  /** The USB socket that it is in now. */
  readonly location?: string;
  /** Only the rig file suggests it, so it may well be out of date. */
  readonly hearsay: boolean;
}

export interface Found {
  readonly candidate: Candidate;
  readonly console: BoardConsole;
  readonly identity: Identity;
  readonly profile: BoardProfile;
  /** Present if it is not the profile's. */
  readonly baud?: number;
}

/** The rig file's ports, less those that now belong to another kind of USB device. */
function knownPorts(
  known: RigFile | undefined,
  listed: readonly PortInfo[],
): Map<string, Hookup & { port: string }> {
  const ports = new Map<string, Hookup & { port: string }>();
  for (const [board, hookup] of known?.hookups.entries() ?? []) {
    const { socket } = hookup;
    const info = listed.find(({ path, locationId }) =>
      socket ? locationId === socket : hookup.port && deviceOf(path) === deviceOf(hookup.port),
    );
    const port = socket ? info?.path : hookup.port;
    const expected = known?.rig.boards[board].profile.usb ?? [];
    const unchecked = !info || !usbId(info) || expected.length === 0;
    if (port && (unchecked || mayBeBoard(info, expected)))
      ports.set(deviceOf(port), { ...hookup, port });
  }
  return ports;
}

/** Says which USB ports were not scanned, why, and how to have them scanned. */
function passedOver(ports: readonly PortInfo[], chosen: readonly string[]): string[] {
  // A PC lists dozens of built-in ports, none of which has a USB id or a USB device's name.
  const usb = ports.filter((port) => usbId(port) || /ACM|USB/i.test(port.path));
  if (usb.length === 0) return [];
  const reasonFor = (port: PortInfo): string => {
    const name = foreignName(port);
    return name ? `it calls itself "${name}"` : "no profile has its USB id";
  };
  return [
    ...usb.map(
      (port) =>
        `Left alone: ${port.path} (${usbId(port) ?? "listed without its USB id"}), as ${reasonFor(port)}.`,
    ),
    `To scan such a port, name it with the others: slopenet scan ${[...chosen, usb[0].path].join(" ")}`,
  ];
}

export async function candidatesOn(desk: Desk): Promise<Candidate[]> {
  const { ports, known, profiles, note } = desk;
  const local = ports.length === 0 || !ports.every(isTcp);
  const listed = await (local ? listPorts(desk.binding) : Promise.resolve([])).catch((error) => {
    if (ports.length > 0) return [];
    if (!known) throw new RigError(`${error.message}: slopenet scan /dev/ttyACM0 /dev/ttyACM1`);
    note(printable(`${error.message}, so only those in ${known.path} are scanned.`));
    return [];
  });
  const inFile = knownPorts(known, listed);
  const ids = profiles.flatMap(({ usb }) => usb);
  const alike = listed.filter((port) => mayBeBoard(port, ids)).map(({ path }) => path);
  const paths =
    ports.length > 0 ? ports : [...alike, ...[...inFile.values()].map(({ port }) => port)];
  const chosen = new Map<string, Candidate>();
  for (const port of paths) {
    const device = deviceOf(port);
    const twin = chosen.get(device);
    if (twin && ports.length > 0) throw new InputError(`${twin.port} and ${port} are one device.`);
    const info = listed.find(({ path }) => deviceOf(path) === device);
    const hearsay = ports.length === 0 && !info;
    if (!twin)
      chosen.set(device, { ...inFile.get(device), port, location: info?.locationId, hearsay });
  }
  const candidates = [...chosen.values()];
  if (ports.length > 0) return candidates;
  const others = listed.filter(({ path }) => !chosen.has(deviceOf(path)));
  const present = candidates.filter(({ hearsay }) => !hearsay).map(({ port }) => port);
  for (const line of passedOver(others, present)) note(printable(line));
  return candidates;
}

/** A console for a board whose type is not known yet. Only its speed is read from the profile. */
function consoleAt(desk: Desk, candidate: Candidate, baud: number): BoardConsole {
  const profile = { ...builtInProfiles()[0], console: { device: "USB", baud } };
  const bench: Bench = {
    backend: "physical",
    can: {},
    rig: { boards: [{ name: candidate.port, profile }], wires: [] },
    clock: desk.clock,
    blank: false,
    runId: desk.runId,
    locate: async () => addressOf(desk.binding, candidate.port, { ...candidate, baud }),
    powerSwitch: () => undefined,
    close: async () => {},
  };
  return new BoardConsole(bench, 0);
}

export function profileOf(type: string, profiles: readonly BoardProfile[]): BoardProfile {
  const profile = profiles.find(({ id }) => id === type);
  if (profile) return profile;
  const reason = REFUSED_TYPES.get(type);
  throw new RigError(
    reason
      ? `${type} has no free UART for a link: ${reason}`
      : `there is no profile for its type, ${printable(type.slice(0, 64))}. Write one, and name it with --board`,
  );
}

/** The board at a port, with its console open. */
export async function meet(desk: Desk, candidate: Candidate): Promise<Found> {
  const asked = desk.baud ?? candidate.baud;
  // Native USB and TCP ignore the speed, and every UART console begins at one of these two.
  const bauds = asked ? [asked] : isTcp(candidate.port) ? [9600] : [115200, 9600];
  for (let attempt = 0; ; attempt++) {
    const console = consoleAt(desk, candidate, bauds[attempt]);
    try {
      const identity = await identify(console);
      const profile = profileOf(identity.type, desk.profiles);
      const usual = isTcp(candidate.port) ? undefined : profile.console.baud;
      const baud = usual && usual !== bauds[attempt] ? bauds[attempt] : undefined;
      return { candidate, console, identity, profile, baud };
    } catch (error) {
      await console.close();
      if (!(error instanceof SilenceError) || attempt === bauds.length - 1) throw error;
    }
  }
}
