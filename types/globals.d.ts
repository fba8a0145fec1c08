/**
 * Espruino's globals. The timers, `console`, `atob` and `btoa` are left to TypeScript's DOM library or to
 * @types/node, and whatever those also declare is written so that it merges with theirs.
 */

declare function digitalRead(pin: Espruino.PinLike | readonly Espruino.PinLike[]): number;
declare function digitalWrite(
  pin: Espruino.PinLike | readonly Espruino.PinLike[],
  value: boolean | number,
): void;
declare function digitalPulse(
  pin: Espruino.PinLike,
  high: boolean | number,
  ms: number | readonly number[],
): void;
/** From 0 to 1. */
declare function analogRead(pin: Espruino.PinLike): number;
declare function analogWrite(
  pin: Espruino.PinLike,
  duty: number,
  options?: Espruino.PwmOptions,
): void;
declare function pinMode(
  pin: Espruino.PinLike,
  mode?: Espruino.PinMode | "auto",
  automatic?: boolean,
): void;
declare function getPinMode(pin: Espruino.PinLike): Espruino.PinMode;
/** @param options or just whether to repeat */
declare function setWatch(
  callback: (event: Espruino.WatchEvent) => void,
  pin: Espruino.PinLike,
  options?: Espruino.WatchOptions | boolean,
): number;
declare function clearWatch(id?: number): void;

/** In seconds. */
declare function getTime(): number;
declare function getSerial(): string;
declare function changeInterval(id: ReturnType<typeof setInterval>, ms: number): void;
declare function print(...values: unknown[]): void;

declare var E: Espruino.E;
declare var Pin: new (pin: Espruino.PinLike) => Espruino.Pin;
declare var OneWire: new (pin: Espruino.PinLike) => Espruino.OneWire;
declare var I2C: new () => Espruino.I2C;
declare var I2C1: Espruino.I2C;
declare var I2C2: Espruino.I2C;
declare var I2C3: Espruino.I2C;
declare var SPI: new () => Espruino.SPI;
declare var SPI1: Espruino.SPI;
declare var SPI2: Espruino.SPI;
declare var SPI3: Espruino.SPI;
declare var Serial1: Espruino.Serial;
declare var Serial2: Espruino.Serial;
declare var Serial3: Espruino.Serial;
declare var Serial4: Espruino.Serial;
declare var Serial5: Espruino.Serial;
declare var Serial6: Espruino.Serial;

declare var global: typeof globalThis;
declare var require: NodeJS.Require;
declare namespace NodeJS {
  interface Require {
    (name: "Storage"): Espruino.Storage;
    // biome-ignore lint/suspicious/noExplicitAny: anything narrower would change what Node's own `require` gives
    (name: string): any;
  }
}
