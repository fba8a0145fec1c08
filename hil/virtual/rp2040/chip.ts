import { GPIOPinState, type RP2040, Simulator, USBCDC } from "rp2040js";
import type { Random } from "../../../src/random.ts";
import type { BoardProfile } from "../../rig/profile.ts";
import type { Header } from "../world/header.ts";
import { byteMsAt, USB_BAUD } from "../world/line.ts";
import type { Socket } from "../world/machine.ts";
import { type Blocks, FLASH } from "./core/blocks.ts";
import { Processor } from "./core/processor.ts";
import { Idling } from "./idling.ts";
import { Pads } from "./pads.ts";
import { attachFlash, attachRingOscillator, onWatchdog } from "./peripherals.ts";
import { SpiFlash } from "./spi-flash.ts";
import { PacedUart } from "./uart.ts";

const NANOS_A_MS = 1e6;
/** The SDK runs the chip at 125 MHz. */
const NANOS_A_CYCLE = 8;
/** A timer can be late by this much, since a napping chip does not know when the next is due. */
const NAP_MS = 0.5;
const USB_PACKET_BYTES = 64;
const LED_PIN = 25;
/** The sensor gives 0.706 V at 27 °C. */
const TEMPERATURE = { channel: 4, reading: Math.round((0.706 / 3.3) * 4096) };

/** What outlives a restart. */
export interface Circuit {
  readonly profile: BoardProfile;
  readonly rom: Uint8Array;
  readonly id: Uint8Array;
  readonly noise: Random;
  readonly uarts: readonly Socket[];
  readonly console: Socket;
  readonly header: Header;
  /** Whether idle passes are skipped. */
  readonly naps: boolean;
}

/** An RP2040, from one reset to the next. Its times are the world's milliseconds. */
export class Chip {
  readonly flash: Uint8Array;
  readonly processor: Processor;
  readonly pads: Pads;
  /** Its watchdog has run out. */
  resetting = false;
  private readonly rp2040: RP2040;
  private readonly clock: Simulator["clock"];
  private readonly uarts: readonly PacedUart[];
  private readonly usb: USBCDC;
  private readonly idling = new Idling();
  private enumerated = false;
  private lockedUp = false;
  private napUntil = 0;

  constructor(
    private readonly circuit: Circuit,
    flash: Uint8Array,
    blocks: Blocks | undefined,
    private readonly startedAt: number,
  ) {
    ({ rp2040: this.rp2040, clock: this.clock } = new Simulator());
    const { rp2040 } = this;
    const { core } = rp2040;
    // This erases the flash, so it comes first.
    rp2040.loadBootrom(new Uint32Array(Uint8Array.from(circuit.rom).buffer));
    this.flash = rp2040.flash.subarray(0, FLASH.bytes);
    this.flash.set(flash);
    this.processor = new Processor(rp2040, blocks);
    const ignore = (): void => {};
    // rp2040js only logs a SEV, which the SDK's alarms need to end a WFE.
    const info = (_: string, text: string): void => {
      if (text === "SEV") core.eventRegistered = true;
    };
    rp2040.logger = { debug: ignore, warn: ignore, error: ignore, info };
    // The SDK ends a panic or a hard fault with a breakpoint.
    rp2040.onBreak = () => {
      this.lockedUp = true;
    };
    onWatchdog(rp2040, () => {
      this.resetting = true;
    });
    const spi = new SpiFlash(this.flash, circuit.id, () => this.now);
    spi.onChange = (address) => {
      if (address < (blocks?.code.byteLength ?? 0)) this.processor.blocks = undefined;
    };
    attachFlash(rp2040, spi);
    attachRingOscillator(rp2040, circuit.noise);
    rp2040.adc.channelValues[TEMPERATURE.channel] = TEMPERATURE.reading;
    this.pads = new Pads(rp2040, circuit.header);
    this.uarts = circuit.uarts.map((socket, port) => this.wire(socket, port));
    this.usb = this.plugIn(circuit.console);
    core.PC = FLASH.start;
  }

  get now(): number {
    return this.startedAt + this.clock.nanos / NANOS_A_MS;
  }

  get led(): boolean {
    return this.rp2040.gpio[LED_PIN].value === GPIOPinState.High;
  }

  get busyMs(): number {
    return (this.idling.busyCycles * NANOS_A_CYCLE) / NANOS_A_MS;
  }

  /** When it next has anything to do, unless more bytes are sent to it. */
  get wakesAt(): number {
    if (!this.asleep) return this.now;
    const { uarts, console } = this.circuit;
    let time = this.napUntil > this.now ? this.napUntil : Infinity;
    for (const { incoming } of uarts) time = Math.min(time, incoming.nextAt);
    const alarm = this.now + (this.clock.nanosToNextAlarm || Infinity) / NANOS_A_MS;
    return Math.min(time, alarm, this.takesTyping ? console.incoming.nextAt : Infinity);
  }

  runUntil(time: number): void {
    const { clock, processor } = this;
    const end = (time - this.startedAt) * NANOS_A_MS;
    this.takeBytes();
    while (clock.nanos < end && !this.resetting) {
      if (this.asleep) {
        const nanos = (Math.min(time, this.wakesAt) - this.now) * NANOS_A_MS;
        clock.tick(Math.max(NANOS_A_CYCLE, Math.ceil(nanos)));
        this.takeBytes();
      } else {
        const nanos = Math.min(end - clock.nanos, clock.nanosToNextAlarm || Infinity);
        clock.tick(processor.run(Math.ceil(nanos / NANOS_A_CYCLE)) * NANOS_A_CYCLE);
      }
    }
  }

  private get asleep(): boolean {
    const { core } = this.rp2040;
    if (core.interruptsUpdated) this.napUntil = 0;
    return this.lockedUp || core.waiting || this.napUntil > this.now;
  }

  private get takesTyping(): boolean {
    return this.enumerated && this.usb.txFIFO.empty;
  }

  private takeBytes(): void {
    for (const uart of this.uarts) if (uart.admit()) this.napUntil = 0;
    const { incoming } = this.circuit.console;
    if (!this.takesTyping || incoming.nextAt > this.now) return;
    const packet = Buffer.from(incoming.take(Infinity, USB_PACKET_BYTES), "latin1");
    // `sendSerialByte` would send a packet for each byte.
    for (const byte of packet.subarray(0, -1)) this.usb.txFIFO.push(byte);
    this.usb.sendSerialByte(packet[packet.length - 1]);
    this.idling.noteTraffic();
  }

  private wire(socket: Socket, port: number): PacedUart {
    const { profile, noise, naps } = this.circuit;
    const { device, tx, rx } = profile.uarts[port];
    const numberIn = (name: string): number => Number(/\d+/.exec(name));
    const uart = new PacedUart(this.rp2040, numberIn(device) - 1, {
      socket,
      tx: numberIn(tx),
      rx: numberIn(rx),
      noise,
      now: () => this.now,
      onTraffic: () => this.idling.noteTraffic(),
      onQuiet: () => {
        if (uart !== this.uarts.findLast(({ enabled }) => enabled)) return;
        if (this.idling.endPass(this.rp2040.core.cycles) && naps) this.napUntil = this.now + NAP_MS;
      },
    });
    return uart;
  }

  private plugIn(socket: Socket): USBCDC {
    const usb = new USBCDC(this.rp2040.usbCtrl);
    let sentAt = 0;
    usb.onDeviceConnected = () => {
      this.enumerated = true;
    };
    usb.onSerialData = (bytes) => {
      if (bytes.length === 0) return;
      const [start, byteMs] = [Math.max(sentAt, this.now), byteMsAt(USB_BAUD)];
      sentAt = start + bytes.length * byteMs;
      socket.outgoing?.send(Buffer.from(bytes).toString("latin1"), start, byteMs, USB_BAUD);
    };
    return usb;
  }
}
