import { below, seeded } from "../../../src/random.ts";
import type { BoardProfile } from "../../rig/profile.ts";
import { Alarm } from "../world/alarms.ts";
import { Header } from "../world/header.ts";
import { Line } from "../world/line.ts";
import type { Machine, MachineMaker, Readings, Socket } from "../world/machine.ts";
import type { Scheduler } from "../world/scheduler.ts";
import { Chip, type Circuit } from "./chip.ts";
import { Blocks } from "./core/blocks.ts";
import type { Images } from "./images.ts";

/** A chip runs this far ahead of the world. It is less than a byte takes, so none arrives in a chip's past. */
const QUANTUM_MS = 0.08;
/** Where Espruino keeps Storage, which changes and so is never compiled. */
const STORAGE_OFFSET = 0x1c0000;

/** Both are on unless a benchmark or a test wants rp2040js as it is. */
export interface ShortCuts {
  readonly compile?: boolean;
  readonly nap?: boolean;
}

const socket = (): Socket => ({ incoming: new Line(), outgoing: undefined });

/** A Raspberry Pi Pico that runs unmodified firmware, instruction by instruction. */
class EmulatedPico implements Machine {
  readonly uarts: readonly Socket[];
  readonly console = { ...socket(), isUsb: true };
  readonly header: Header;
  readonly serial: string;
  onHalt: () => void = () => {};
  private readonly circuit: Circuit;
  private readonly alarm = new Alarm(() => this.run());
  private chip: Chip | undefined;
  private flash: Uint8Array;
  private busyBefore = 0;

  constructor(
    profile: BoardProfile,
    private readonly scheduler: Scheduler,
    seed: string,
    { firmware, rom }: Images,
    private blocks: Blocks | undefined,
    naps: boolean,
  ) {
    const factory = seeded(seed, "factory");
    const id = Uint8Array.from({ length: 8 }, () => below(factory, 256));
    this.serial = Buffer.from(id).toString("hex").toUpperCase();
    this.uarts = profile.uarts.map(socket);
    this.header = new Header(profile);
    this.header.onDrive = (pin) => {
      this.chip?.pads.refresh(pin);
      scheduler.set(this.alarm, Math.min(this.alarm.time, scheduler.now + QUANTUM_MS));
    };
    const { uarts, console, header } = this;
    this.circuit = { profile, rom, id, noise: seeded(seed, "noise"), uarts, console, header, naps };
    this.flash = firmware;
    for (const { incoming } of [...uarts, console]) {
      incoming.onSend = (firstAt) => {
        if (firstAt < this.alarm.time) scheduler.set(this.alarm, firstAt);
      };
    }
    this.setPower(true);
  }

  get powered(): boolean {
    return this.chip !== undefined;
  }

  setPower(on: boolean): void {
    const { chip, scheduler } = this;
    if (on === this.powered) return;
    if (chip) {
      this.flash = chip.flash.slice();
      this.blocks = chip.processor.blocks;
      this.busyBefore += chip.busyMs;
      this.chip = undefined;
      for (const { outgoing } of [...this.uarts, this.console]) outgoing?.cut(scheduler.now);
      this.console.incoming.cut(scheduler.now);
      this.onHalt();
    } else {
      this.dropBytes();
      this.chip = new Chip(this.circuit, this.flash, this.blocks, scheduler.now);
    }
    scheduler.set(this.alarm, scheduler.now);
  }

  /** The emulated host always reads, and the cable drops what no program is there to take. */
  setHostReads(): void {}

  readings(): Readings {
    return { led: this.chip?.led ?? false, busyMs: this.busyBefore + (this.chip?.busyMs ?? 0) };
  }

  level(pin: string): number {
    return this.chip?.pads.level(pin) ?? this.header.driven(pin) ?? 0;
  }

  private run(): void {
    const { chip, scheduler } = this;
    if (!chip) this.dropBytes();
    else if (chip.resetting) for (const on of [false, true]) this.setPower(on);
    else {
      const end = scheduler.now + QUANTUM_MS;
      chip.runUntil(end);
      scheduler.set(this.alarm, chip.resetting ? end : Math.max(end, chip.wakesAt));
    }
  }

  private dropBytes(): void {
    const { now } = this.scheduler;
    for (const { incoming } of [...this.uarts, this.console])
      while (incoming.nextAt <= now) incoming.take(now, Infinity);
  }
}

const halfwords = (bytes: Uint8Array): Uint16Array =>
  new Uint16Array(Uint8Array.from(bytes).buffer, 0, bytes.length >> 1);

/** Its machines share their compiled code. */
export function emulatedPicos(
  images: Images,
  { compile = true, nap = true }: ShortCuts = {},
): MachineMaker {
  const code = images.firmware.subarray(0, STORAGE_OFFSET);
  const blocks = compile ? new Blocks(halfwords(images.rom), halfwords(code)) : undefined;
  return (profile, scheduler, seed) =>
    new EmulatedPico(profile, scheduler, seed, images, blocks, nap);
}
