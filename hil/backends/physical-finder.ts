/** Finds boards by socket or chip serial, since port names change with every replugging. */
import { RigError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";
import { type Clock, sleep } from "../clock.ts";
import type { BindingInterface, BindingPortInterface, PortInfo } from "../ports/binding-types.ts";
import { deviceOf, isTcp } from "../rig/hookup.ts";
import type { RigFile } from "../rig/rig-file.ts";
import type { PortAddress } from "./bench.ts";
import { openDevice } from "./open-device.ts";
import { foreignName, mayBeBoard } from "./physical-makers.ts";
import { addressOf, listPorts, portInSocket } from "./physical-ports.ts";

/** A board with native USB holds its output for a second after power-up. */
const ANSWER_MS = 2500;
const ASK_EVERY_MS = 500;
/** How long a board that has just gone is waited for. Later searches look only once. */
const RETURN_MS = 1500;
const LOOK_EVERY_MS = 250;
const CLOSE_MS = 1000;

/** A port that is open, and the chip behind it. */
interface Contact {
  readonly port: BindingPortInterface;
  readonly serial: string;
}

/** What `job` gives, or nothing if it fails or is late. */
function within<T>(clock: Clock, ms: number, job: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const cancel = clock.after(ms, () => resolve(undefined));
    job.then(resolve, () => resolve(undefined)).finally(cancel);
  });
}

async function readSerial(port: BindingPortInterface): Promise<string> {
  for (let text = ""; ; ) {
    const { buffer, bytesRead } = await port.read(Buffer.alloc(256), 0, 256);
    text = text.slice(-256) + buffer.toString("latin1", 0, bytesRead);
    const serial = /<chip ([\w:-]+)>/.exec(text)?.[1];
    if (serial) return serial.toLowerCase();
  }
}

/**
 * Uses the binding and not a stream, whose next read would always be pending. That lets the console
 * take over the open port, where a second opening would reset some boards.
 */
async function askSerial(address: PortAddress, clock: Clock): Promise<Contact | undefined> {
  const opening = openDevice(address);
  const port = await within(clock, ANSWER_MS, opening);
  if (!port) {
    opening.then((late) => late.close()).catch(() => {});
    return undefined;
  }
  // It erases the line first. Ctrl-C would do that too, but might interrupt a timer of the program.
  const question = Buffer.from('\x1b[2H\x10print("<chip "+getSerial()+">")\n');
  const cancels = Array.from({ length: ANSWER_MS / ASK_EVERY_MS }, (_, turn) =>
    clock.after(turn * ASK_EVERY_MS, () => void port.write(question).catch(() => {})),
  );
  const serial = await within(clock, ANSWER_MS, readSerial(port));
  for (const cancel of cancels) cancel();
  if (serial) return { port, serial };
  await within(clock, CLOSE_MS, port.close());
  return undefined;
}

export class BoardFinder {
  /** By device. One question serves every board that is looking there. */
  private readonly asking = new Map<string, Promise<unknown>>();
  private readonly contacts = new Map<string, Contact & { taken?: boolean }>();
  /** Chips that are not in the rig, by device. They are left alone for as long as they are listed. */
  private readonly strangers = new Map<string, string>();
  /** The latest path of each board that was found. */
  private readonly paths = new Map<number, string>();
  /** Boards that were there at the last search. */
  private readonly present = new Set<number>();
  private closed = false;

  constructor(
    private readonly file: RigFile,
    private readonly binding: BindingInterface,
    private readonly clock: Clock,
    private readonly note: (line: string) => void,
  ) {}

  async locate(board: number): Promise<PortAddress> {
    const { name, serial, through } = this.file.rig.boards[board];
    if (through !== undefined) throw new RigError("it has no cable, and is reached over the links");
    const { port, socket } = this.file.hookups[board];
    if (port && (isTcp(port) || !(serial || socket))) return this.address(board, port);
    const deadline = this.clock.now() + (this.present.delete(board) ? RETURN_MS : 0);
    for (;;) {
      const address = await (socket ? this.bySocket(board, socket) : this.bySerial(board));
      if (address) {
        const before = this.paths.get(board) ?? port;
        if (before && deviceOf(before) !== deviceOf(address.path))
          this.note(printable(`board ${name} is now at ${address.path}, not ${before}`));
        this.paths.set(board, address.path);
        this.present.add(board);
        return address;
      }
      if (this.closed || this.clock.now() >= deadline) return this.lastResort(board);
      await sleep(this.clock, LOOK_EVERY_MS);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    const unused = [...this.contacts.values()].filter(({ taken }) => !taken);
    await Promise.all(unused.map(({ port }) => within(this.clock, CLOSE_MS, port.close())));
  }

  private address(board: number, path: string): PortAddress {
    const { baud } = this.file.rig.boards[board].profile.console;
    return addressOf(this.binding, path, this.file.hookups[board], baud);
  }

  private async bySocket(board: number, socket: string): Promise<PortAddress | undefined> {
    const path = portInSocket(await listPorts(this.binding), socket);
    return path === undefined ? undefined : this.address(board, path);
  }

  private async bySerial(board: number): Promise<PortAddress | undefined> {
    const listed = await listPorts(this.binding).catch(() => []);
    // Another device may have been given the name that a board had.
    const foreign = listed.filter(foreignName).map(({ path }) => deviceOf(path));
    const mayAsk = (path: string): boolean => !foreign.includes(deviceOf(path));
    const usual = this.paths.get(board) ?? this.file.hookups[board].port;
    const found = usual !== undefined && mayAsk(usual) && (await this.claim(board, usual));
    if (found) return found;
    const others = this.candidates(board, listed).filter(
      (path) => mayAsk(path) && (usual === undefined || deviceOf(path) !== deviceOf(usual)),
    );
    // The first to answer ends the search, so a silent port delays nobody who is elsewhere.
    const claims = others.map(async (path) => (await this.claim(board, path)) ?? Promise.reject());
    return Promise.any(claims).catch(() => undefined);
  }

  /** The ports that the rig names for this type or that have its USB id, less those reserved for other boards. */
  private candidates(board: number, listed: readonly PortInfo[]): string[] {
    const { rig, hookups } = this.file;
    const { id, usb } = rig.boards[board].profile;
    const devices = listed.map(({ path }) => deviceOf(path));
    devices.push(deviceOf(hookups[board].port ?? ""));
    for (const device of this.strangers.keys())
      if (!devices.includes(device)) this.strangers.delete(device);
    const named: string[] = [];
    const reserved = new Set<string>();
    for (const [index, { port, socket }] of hookups.entries()) {
      const { serial, profile } = rig.boards[index];
      const path = socket ? listed.find(({ locationId }) => locationId === socket)?.path : port;
      if (path === undefined || isTcp(path)) continue;
      if (socket || !serial) reserved.add(deviceOf(path));
      else if (profile.id === id) named.push(path);
    }
    const alike = listed.filter((port) => mayBeBoard(port, usb)).map(({ path }) => path);
    return [...named, ...alike].filter(
      (path) => !reserved.has(deviceOf(path)) && !this.strangers.has(deviceOf(path)),
    );
  }

  /** The open port at `path`, if this board's chip is behind it. */
  private async claim(board: number, path: string): Promise<PortAddress | undefined> {
    const device = deviceOf(path);
    const address = this.address(board, path);
    if (!this.asking.has(device) && !this.contacts.get(device)?.port.isOpen) {
      const asked = this.meet(device, address).finally(() => this.asking.delete(device));
      this.asking.set(device, asked);
    }
    await this.asking.get(device);
    const contact = this.contacts.get(device);
    if (!contact || contact.taken || contact.serial !== this.file.rig.boards[board].serial)
      return undefined;
    contact.taken = true;
    return { ...address, binding: { list: async () => [], open: async () => contact.port } };
  }

  private async meet(device: string, address: PortAddress): Promise<void> {
    this.contacts.delete(device);
    this.strangers.delete(device);
    const contact = await askSerial(address, this.clock);
    if (!contact) return;
    const ours = this.file.rig.boards.some(({ serial }) => serial === contact.serial);
    if (!ours) this.strangers.set(device, contact.serial);
    if (ours && !this.closed) this.contacts.set(device, contact);
    else await within(this.clock, CLOSE_MS, contact.port.close());
  }

  /** The port that the file names, unless it is another chip's. Opening it then shows what is wrong with it. */
  private lastResort(board: number): PortAddress {
    const { port, socket } = this.file.hookups[board];
    if (socket) throw new RigError(`nothing is plugged into USB socket ${socket}`);
    const missing = `no port has chip ${this.file.rig.boards[board].serial}`;
    const advice = "Plug it in, or run `slopenet scan` if it was replaced";
    if (port === undefined || this.paths.has(board)) throw new RigError(`${missing}. ${advice}`);
    const device = deviceOf(port);
    const other = this.contacts.get(device)?.serial ?? this.strangers.get(device);
    if (other) throw new RigError(`${missing}, and ${port} has chip ${other}. ${advice}`);
    return this.address(board, port);
  }
}
