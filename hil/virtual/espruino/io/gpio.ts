import { type Header, isHigh } from "../../world/header.ts";

export const PIN_MODES = [
  "analog",
  "input",
  "input_pullup",
  "input_pulldown",
  "output",
  "opendrain",
  "opendrain_pullup",
  "af_output",
  "af_opendrain",
] as const;
export type PinMode = (typeof PIN_MODES)[number];

interface PinState {
  mode: PinMode;
  /** Set by `pinMode`, so that reads and writes leave the mode alone. */
  manual: boolean;
  /** What was last written: 0, 1 or a duty cycle. */
  latch: number;
}

/** The chip's side of its pins, after jspin.c. */
export class Gpio {
  /** Called when a pin's level may have changed. */
  onChange: (pin: string) => void = () => {};
  private readonly states = new Map<string, PinState>();

  constructor(readonly header: Header) {}

  clear(): void {
    this.states.clear();
    this.header.release();
  }

  state(pin: string): Readonly<PinState> {
    return this.states.get(pin) ?? { mode: "input", manual: false, latch: 0 };
  }

  /** From 0 to 1, or undefined if the pin floats. An output wins over a level from outside, and that over a pull. */
  level(pin: string): number | undefined {
    const { mode } = this.state(pin);
    const pull = mode.endsWith("pullup") ? 1 : mode.endsWith("pulldown") ? 0 : undefined;
    return this.output(pin) ?? this.header.driven(pin) ?? pull;
  }

  isHigh(pin: string): boolean {
    return isHigh(this.level(pin) ?? 0);
  }

  change(pin: string, changes: Partial<PinState>): void {
    this.states.set(pin, { ...this.state(pin), ...changes });
    this.header.holdLow(pin, this.output(pin) === 0);
    this.onChange(pin);
  }

  /** Sets the mode that an operation needs, unless the program chose one. */
  use(pin: string, mode: PinMode, latch = this.state(pin).latch): void {
    this.change(pin, this.state(pin).manual ? { latch } : { latch, mode });
  }

  /** As on Espruino, this turns an output that has no mode of its own into an input. */
  read(pin: string): boolean {
    this.use(pin, "input");
    return this.isHigh(pin);
  }

  write(pin: string, high: unknown): void {
    this.use(pin, "output", high ? 1 : 0);
  }

  private output(pin: string): number | undefined {
    const { mode, latch } = this.state(pin);
    return mode.endsWith("output") || (mode.includes("opendrain") && latch < 1) ? latch : undefined;
  }
}
