/** The board's settings and devices. Loading this pins the console before anything else runs. */
import { defaults } from "slopenet:defaults";
import { Frame } from "../format/frame.ts";
import type { Settings } from "../format/settings.ts";

// Espruino has `globalThis` only from 2v22.
export const globals = global as unknown as Record<string, unknown>;
export let period: number;
export let led: EspruinoPin | undefined;

// A function, so that the settings take no memory afterwards.
export const uarts: EspruinoUart[] = ((settings: Settings) => {
  if (process.env.BOARD !== settings.board)
    throw new Error("this slopenet is for " + settings.board);
  // Unforced, the console falls back to a link UART when USB goes away, and runs frames as code.
  E.setConsole(settings.console, { force: true });
  period = settings.period;
  led = globals[settings.led as string] as EspruinoPin | undefined;
  globals.SN_SETTINGS = 0;
  return settings.uarts.map((entry) => {
    var uart = globals[entry[0]] as EspruinoUart;
    uart.setup(Frame.Baud, entry[1]);
    return uart;
  });
})((globals.SN_SETTINGS as Settings | undefined) || defaults());

export const ports: number = uarts.length;
export const crc32: (data: string | Uint8Array) => number = E.CRC32;

/** Milliseconds, wrapping at 32 bits. */
export function now(): number {
  return (getTime() * 1000) | 0;
}

/**
 * Espruino counts an interval from when it was last due, even if its callback changes it. One whose callback
 * runs a slow app would be due again at once, for ever, and the board would hear nothing until its watchdog fired.
 */
export function replaceInterval(
  old: NodeJS.Timeout,
  callback: () => void,
  ms: number,
): NodeJS.Timeout {
  clearInterval(old);
  return setInterval(callback, ms);
}
