/** What goes into a board's Storage: the program, and a loader that runs it only if it is whole. */
import { readFileSync, statSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { BuiltApp } from "../../firmware/build/app/load.ts";
import type { Kernel, Settings } from "../../firmware/format/settings.ts";
import { InputError, messageOf } from "../../src/errors.ts";
import type { BoardProfile } from "../rig/profile.ts";
import { settingsFor } from "../rig/rig.ts";
import { defaultKernel, periodNeeded } from "./build-plan.ts";

export const PROGRAM_FILE = "slopenet.js";
export const LOADER_FILE = ".bootcde";

export const LOADER_MARK = "/*slopenet*/";

/** More than the Storage of any board. */
const MAX_BUNDLE_BYTES = 1_000_000;

/** Byte strings. */
export interface Image {
  readonly program: string;
  readonly loader: string;
}

export function checksum(bytes: string): number {
  return crc32(Buffer.from(bytes, "latin1"));
}

/**
 * Espruino runs code as it parses it, so the loader is a function called by its last two bytes: one
 * cut short does nothing. It pins the console even when the program is damaged.
 */
export function imageOf(program: string, settings: Settings): Image {
  const loader =
    `${LOADER_MARK}(function(){global.SN_SETTINGS=${JSON.stringify(settings)};` +
    "E.setConsole(SN_SETTINGS.console,{force:true});" +
    `var p=require("Storage").read("${PROGRAM_FILE}");if(p&&E.CRC32(p)==${checksum(program)})eval(p)})()`;
  return { program, loader };
}

/** Whether boot code is ours. One that was cut off at its first chunk is nothing but erased flash. */
export function isLoader(bytes: string): boolean {
  return bytes.startsWith(LOADER_MARK) || /^\xff+$/.test(bytes);
}

const built = new Map<string, Promise<string>>();

/** @param periodMs the bundle's own T, which holds only where no loader gives another */
export function bundleFor(
  profile: BoardProfile,
  hooks: boolean,
  app?: BuiltApp,
  kernel: Kernel = defaultKernel(profile),
  periodMs: number = periodNeeded(profile, { kernel, app }),
): Promise<string> {
  const options = { defaults: settingsFor(profile, periodMs), hooks, app, kernel };
  const key = JSON.stringify(options);
  const bundle =
    built.get(key) ??
    import("../../firmware/build/build.ts").then((build) => build.buildFirmware(options));
  built.set(key, bundle);
  return bundle;
}

export function readBundle(file: string): string {
  let problem: string;
  try {
    const { size } = statSync(file);
    if (size > 0 && size <= MAX_BUNDLE_BYTES)
      return readFileSync(file, "latin1").replace(/^\xef\xbb\xbf/, "");
    problem = size === 0 ? "it is empty" : "it is larger than any board's Storage";
  } catch (error) {
    problem = messageOf(error);
  }
  throw new InputError(
    `Cannot use the firmware "${file}": ${problem}. \`slopenet build --out FILE\` writes one.`,
  );
}
