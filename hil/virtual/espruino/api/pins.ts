/** Pins, after jswrap_io.c and jswrap_pin.c. */
import type { Globals } from "../cpu/realm.ts";
import { SHOWN_AS } from "../inspect.ts";
import type { Interpreter } from "../interpreter.ts";
import { PIN_MODES } from "../io/gpio.ts";
import { toInteger } from "./native.ts";

/** The name of the pin that a Pin, a pin's number or its name stands for. */
export function pinName({ gpio }: Interpreter, pin: unknown): string {
  const { pins } = gpio.header.pinout;
  const name = isPin(pin) ? pin[SHOWN_AS] : typeof pin === "number" ? pins[pin] : pin;
  if (typeof name === "string" && pins.includes(name)) return name;
  throw new Error("Invalid pin");
}

export const isPin = (value: unknown): value is { [SHOWN_AS]: string } =>
  typeof value === "object" && value !== null && SHOWN_AS in value;

/** An object can stand for a pin, as a port expander's do. */
function callOwn(pin: object, method: "read" | "write", ...args: unknown[]): unknown {
  const own: unknown = Reflect.get(pin, method);
  if (typeof own !== "function") throw new Error("Invalid pin");
  return Reflect.apply(own, pin, args);
}

function pinFunctions(interpreter: Interpreter) {
  const { chip, gpio } = interpreter;
  const name = (pin: unknown) => pinName(interpreter, pin);
  const isOwn = (pin: unknown): pin is object => typeof pin === "object" && !!pin && !isPin(pin);
  return {
    digitalRead(pin: unknown): number {
      if (Array.isArray(pin))
        return pin.reduce((bits, each) => (bits << 1) | +gpio.read(name(each)), 0);
      return isOwn(pin) ? toInteger(callOwn(pin, "read")) : +gpio.read(name(pin));
    },
    digitalWrite(pin: unknown, value: unknown): void {
      const bits = value === true ? -1 : toInteger(value);
      if (Array.isArray(pin))
        for (const [bit, each] of [...pin].reverse().entries())
          gpio.write(name(each), (bits >> bit) & 1);
      else if (isOwn(pin)) callOwn(pin, "write", bits);
      else gpio.write(name(pin), bits);
    },
    analogRead(given: unknown): number {
      const pin = name(given);
      if (!gpio.header.pinout.analog.includes(pin))
        throw new Error(`Pin ${pin} is not capable of analog input`);
      gpio.use(pin, "analog");
      return chip.analog(pin, gpio.level(pin));
    },
    analogWrite(pin: unknown, duty: unknown): void {
      gpio.use(name(pin), "af_output", Math.min(Math.max(Number(duty) || 0, 0), 1));
    },
    pinMode(given: unknown, wanted?: unknown, automatic?: unknown): void {
      const pin = name(given);
      const mode = PIN_MODES.find((each) => each === wanted);
      gpio.change(pin, mode ? { mode, manual: !automatic } : { manual: false });
      if (!mode && wanted !== undefined && wanted !== "auto") throw new Error("Unknown pin mode");
    },
    getPinMode: (pin: unknown): string => gpio.state(name(pin)).mode,
  };
}

export function installPins(interpreter: Interpreter, globals: Globals): void {
  const { gpio } = interpreter;
  const { pins, aliases } = gpio.header.pinout;
  const functions = pinFunctions(interpreter);
  const name = (pin: unknown) => pinName(interpreter, pin);
  const methods = {
    read(): boolean {
      return gpio.read(name(this));
    },
    write(high: unknown): void {
      gpio.write(name(this), high);
    },
    set(): void {
      gpio.write(name(this), true);
    },
    reset(): void {
      gpio.write(name(this), false);
    },
    toggle(): boolean {
      const { mode, latch } = gpio.state(name(this));
      const high = latch === 0 || !/output|opendrain/.test(mode);
      gpio.write(name(this), high);
      return high;
    },
    mode(mode: unknown): void {
      functions.pinMode(this, mode);
    },
    getMode(): string {
      return functions.getPinMode(this);
    },
    analog(): number {
      return functions.analogRead(this);
    },
    pwm(duty: unknown): void {
      functions.analogWrite(this, duty);
    },
    toString(): string {
      return name(this);
    },
    /** A pin is a number in sums, and its name in text. */
    [Symbol.toPrimitive](hint: string): string | number {
      return hint === "number" ? pins.indexOf(name(this)) : name(this);
    },
  };
  const objects = new Map(pins.map((pin) => [pin, { __proto__: methods, [SHOWN_AS]: pin }]));
  function Pin(pin: unknown): unknown {
    return objects.get(name(pin));
  }
  Pin.prototype = methods;
  for (const [pin, object] of objects) globals[pin] = object;
  for (const [alias, pin] of aliases) globals[alias] = objects.get(pin);
  Object.assign(globals, functions, { Pin });
}
