/** I2C and SPI, after jswrap_spi_i2c.c. Every bus of a kind reaches the same devices. */
import { type I2cDevice, IDLE_BYTE } from "../../world/header.ts";
import type { Globals } from "../cpu/realm.ts";
import type { Interpreter } from "../interpreter.ts";
import { toBuffer } from "./bytes.ts";
import { toInteger } from "./native.ts";
import { isPin, pinName } from "./pins.ts";

const KINDS = {
  I2C: { pins: ["scl", "sda"], speed: "bitrate", others: [], bitsAByte: 9 },
  SPI: {
    pins: ["sck", "miso", "mosi"],
    speed: "baud",
    others: ["mode", "order", "bits"],
    bitsAByte: 8,
  },
};
const DEFAULT_BITS_A_SECOND = 100_000;

/** What both kinds share: their settings, and the time that bytes take. */
class Bus {
  private bitsASecond: number | undefined;

  /** @param name that of a hardware bus */
  constructor(
    private readonly interpreter: Interpreter,
    private readonly kind: keyof typeof KINDS,
    readonly name?: string,
  ) {}

  setup(options: Record<string, unknown> = {}): void {
    const { pins, speed, others } = KINDS[this.kind];
    for (const [key, value] of Object.entries(options)) {
      if (![...pins, speed, ...others].includes(key)) throw new Error(`Unknown option "${key}"`);
      if (pins.includes(key) && value !== undefined) pinName(this.interpreter, value);
    }
    if ((options.bits ?? 8) !== 8 || (options.order ?? "msb") !== "msb")
      throw new Error('SPI.setup: a virtual board has only bits: 8 and order: "msb"');
    if (!this.name && this.kind === "I2C" && pins.some((pin) => options[pin] === undefined))
      throw new Error("I2C.setup: software I2C needs scl and sda");
    const bitsASecond = toInteger(options[speed] ?? DEFAULT_BITS_A_SECOND);
    if (bitsASecond < 100) throw new Error(`Invalid ${this.kind} ${speed}`);
    this.bitsASecond = bitsASecond;
  }

  carry(bytes: number): void {
    if (!this.bitsASecond) throw new Error(`${this.name ?? this.kind} not initialised`);
    const { cpu } = this.interpreter;
    cpu.waitUntil(cpu.now + (1000 * bytes * KINDS[this.kind].bitsAByte) / this.bitsASecond);
  }
}

function i2cMethods({ gpio }: Interpreter, globals: Globals, bus: Bus): object {
  /** Espruino's software I2C does not look for an acknowledgement. */
  function reach(target: unknown, bytes: number): I2cDevice | undefined {
    const address = toInteger(Reflect.get(Object(target), "address") ?? target);
    bus.carry(1 + bytes);
    const device = gpio.header.i2cAt(address);
    if (device || !bus.name) return device;
    throw new Error(`${bus.name}: no device answers at address 0x${address.toString(16)}`);
  }

  function writeTo(target: unknown, ...data: unknown[]): void {
    const bytes = Uint8Array.from(toBuffer(data));
    if (bytes.length > 0) reach(target, bytes.length)?.write?.(bytes);
  }

  function readFrom(target: unknown, count: unknown): Uint8Array | undefined {
    const length = toInteger(count);
    if (length <= 0) return undefined;
    const offered = reach(target, length)?.read?.() ?? [];
    return new globals.Uint8Array(Array.from({ length }, (_, at) => offered[at] ?? IDLE_BYTE));
  }

  function readReg(address: unknown, register: unknown, count: unknown): Uint8Array | undefined {
    writeTo(address, toInteger(register));
    return readFrom(address, count);
  }

  return { writeTo, readFrom, readReg };
}

function spiMethods(interpreter: Interpreter, globals: Globals, bus: Bus): object {
  const { gpio } = interpreter;

  function exchange(data: unknown, select: unknown): Buffer {
    const bytes = toBuffer(data);
    const pin = select === undefined ? undefined : pinName(interpreter, select);
    bus.carry(bytes.length);
    if (pin) gpio.write(pin, false);
    for (const [at, byte] of bytes.entries()) bytes[at] = gpio.header.transfer(byte);
    if (pin) gpio.write(pin, true);
    return bytes;
  }

  return {
    send(data: unknown, select?: unknown): unknown {
      const answer = exchange(data, select);
      if (typeof data === "string") return answer.toString("latin1");
      return typeof data === "object" ? new globals.Uint8Array(answer) : answer[0];
    },
    write(...data: unknown[]): void {
      const select = isPin(data.at(-1)) ? data.pop() : undefined;
      exchange(data, select);
    },
  };
}

export function installBuses(interpreter: Interpreter, globals: Globals): void {
  const { i2c, spi } = interpreter.gpio.header.pinout;
  for (const [kind, count, methods] of [
    ["I2C", i2c, i2cMethods],
    ["SPI", spi, spiMethods],
  ] as const) {
    function make(name?: string): object {
      const bus = new Bus(interpreter, kind, name);
      const own = { setup: bus.setup.bind(bus), ...methods(interpreter, globals, bus) };
      return Object.assign(Object.create(Software.prototype), own);
    }
    function Software(): object {
      return make();
    }
    globals[kind] = Software;
    for (let number = 1; number <= count; number++) globals[kind + number] = make(kind + number);
  }
}
