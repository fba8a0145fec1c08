import { GPIOPinState, I2CMode, type RP2040 } from "rp2040js";
import { type Header, type I2cDevice, IDLE_BYTE, isHigh } from "../world/header.ts";

const ADC = { firstPin: 26, steps: 4096 };
const FUNCTION_PWM = 4;
/** Espruino's USB looks at this pin for the cable's 5 V. */
const VBUS_PIN = 24;

const numberOf = (pin: string): number => Number(pin.slice(1));

/** Joins a chip's pins and hardware buses to its header. rp2040js itself feeds no pull or output back to an input. */
export class Pads {
  private readonly high = new Map<number, boolean>();

  constructor(
    private readonly rp2040: RP2040,
    private readonly header: Header,
  ) {
    header.release();
    for (const pin of header.pinout.pins) {
      rp2040.gpio[numberOf(pin)]?.addListener(() => this.refresh(pin));
      this.refresh(pin);
    }
    for (const spi of rp2040.spi)
      spi.onTransmit = (byte) => spi.completeTransmit(header.transfer(byte));
    for (const i2c of rp2040.i2c) this.attachI2c(i2c);
  }

  /** From 0 to 1, and the duty cycle of a pin with hardware PWM. */
  level(pin: string): number {
    const number = numberOf(pin);
    if (this.rp2040.gpio[number]?.functionSelect !== FUNCTION_PWM) return this.instant(pin);
    const { cc, top } = this.rp2040.pwm.channels[(number >> 1) & 7];
    return Math.min(1, (number & 1 ? cc >>> 16 : cc & 0xffff) / (top + 1));
  }

  refresh(pin: string): void {
    const number = numberOf(pin);
    const pad = this.rp2040.gpio[number];
    if (!pad) return;
    const level = this.instant(pin);
    this.header.holdLow(pin, pad.value === GPIOPinState.Low);
    if (number >= ADC.firstPin)
      this.rp2040.adc.channelValues[number - ADC.firstPin] = Math.min(
        Math.round(level * ADC.steps),
        ADC.steps - 1,
      );
    // rp2040js takes every call for an edge.
    if (isHigh(level) === (this.high.get(number) ?? false)) return;
    this.high.set(number, isHigh(level));
    pad.setInputValue(isHigh(level));
  }

  private instant(pin: string): number {
    const state = this.rp2040.gpio[numberOf(pin)]?.value;
    if (state === GPIOPinState.High || state === GPIOPinState.Low)
      return +(state === GPIOPinState.High);
    return (
      this.header.driven(pin) ?? +(state === GPIOPinState.InputPullUp || numberOf(pin) === VBUS_PIN)
    );
  }

  private attachI2c(i2c: RP2040["i2c"][number]): void {
    let device: I2cDevice | undefined;
    let written: number[] = [];
    let offered: number[] = [];
    const deliver = (): void => {
      if (written.length > 0) device?.write?.(Uint8Array.from(written));
      written = [];
    };
    i2c.onConnect = (address, mode) => {
      deliver();
      device = this.header.i2cAt(address);
      try {
        if (mode === I2CMode.Read) offered = Array.from(device?.read?.() ?? []);
      } catch {
        // The board's read then throws, as it does on the stand-in.
        device = undefined;
      }
      i2c.completeConnect(device !== undefined);
    };
    i2c.onWriteByte = (byte) => {
      written.push(byte);
      i2c.completeWrite(true);
    };
    i2c.onReadByte = () => i2c.completeRead((offered.shift() ?? IDLE_BYTE) & 255);
    i2c.onStop = () => {
      deliver();
      i2c.completeStop();
    };
  }
}
