/** Asking a board what it is, which works whatever it runs and so comes before the choice of an agent. */
import { z } from "zod";
import type { Kernel } from "../../firmware/format/settings.ts";
import { RigError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";
import type { BoardConsole } from "../console/board-console.ts";
import { SilenceError } from "../console/connection.ts";
import { PROGRAM_FILE } from "../flash/image.ts";
import type { RigBoard } from "../rig/rig.ts";

export interface Firmware {
  readonly format: number;
  readonly ports: number;
  readonly hooks: boolean;
  readonly kernel: Kernel;
}

export interface Identity {
  /** `process.env.BOARD`. */
  readonly type: string;
  readonly espruino: string;
  readonly serial: string;
  /** Present while slopenet runs. */
  readonly firmware?: Firmware;
  /** Whether it holds a build of slopenet that its Espruino is too old to run rightly. */
  readonly misbuilt?: boolean;
}

const answer = z.tuple([z.string(), z.string(), z.string(), z.unknown(), z.boolean()]);
const firmwareAnswer = z.tuple([z.number(), z.number(), z.boolean()]);

/** A slow chip takes a while over a whole bundle. */
const SEARCH_MS = 3000;

/** Earlier releases scope `let` and `const` wrongly. */
const OLDEST_ESPRUINO = "2v15";
/** The builds of slopenet 0.1.0 do not start before 2v22, and cannot parse a frame before this. */
export const OLDEST_FOR_FIRST_BUILDS = "2v25";

function isBefore(espruino: string, release: string): boolean {
  const [its, wanted] = [espruino, release].map((version) =>
    version.split("v").map((part) => Number.parseInt(part, 10)),
  );
  return (its[0] - wanted[0] || its[1] - wanted[1]) < 0;
}

/** Such a build has no `SN.o`. One that has not started is known by the name that stopped it. */
function holdsFirstBuild(console: BoardConsole): Promise<boolean> {
  const program = `(require("Storage").read("${PROGRAM_FILE}")||"")`;
  const question = `global.SN&&SN.v?!SN.o:${program}.indexOf("=globalThis,")>=0`;
  return console.evaluate(question, z.boolean(), SEARCH_MS);
}

function whyNoAnswer(console: BoardConsole, silence: SilenceError): SilenceError {
  const heard = console.recentText.at(-1);
  const advice = console.recentText.some((line) => /(^|\W)AT(\+[A-Z]|$)/.test(line))
    ? "ModemManager seems to be probing the port: give the device ID_MM_DEVICE_IGNORE=1 in a udev rule."
    : "If it has no Espruino yet, install it from https://www.espruino.com/Download. Otherwise check the port and its baud rate, and reset the board.";
  const last = heard ? ` It last said: ${heard.slice(0, 80)}.` : "";
  return new SilenceError(`no Espruino console answers (${silence.message}).${last} ${advice}`);
}

/** Every command begins with this, so it is here that an Espruino that is too old is refused. */
export async function identify(console: BoardConsole): Promise<Identity> {
  const [type, espruino, serial, running, native] = await console
    .evaluate(
      "[process.env.BOARD,process.env.VERSION,getSerial(),global.SN&&SN.v||0,!!global.SN&&SN.n===1]",
      answer,
    )
    .catch((error: unknown) => {
      throw error instanceof SilenceError ? whyNoAnswer(console, error) : error;
    });
  if (isBefore(espruino, OLDEST_ESPRUINO)) {
    throw new RigError(
      `its Espruino is ${printable(espruino)}, and slopenet needs ${OLDEST_ESPRUINO} or later. See https://www.espruino.com/Download.`,
    );
  }
  const misbuilt = isBefore(espruino, OLDEST_FOR_FIRST_BUILDS) && (await holdsFirstBuild(console));
  const firmware = firmwareAnswer.safeParse(running).data;
  return {
    type,
    espruino,
    serial,
    firmware: firmware && {
      format: firmware[0],
      ports: firmware[1],
      hooks: firmware[2],
      kernel: native ? "native" : "js",
    },
    ...(misbuilt && { misbuilt }),
  };
}

/** Refuses a board that is not what the rig says. */
export function requireSame(board: RigBoard, found: Pick<Identity, "type" | "serial">): void {
  const expected = board.profile.id;
  if (found.type !== expected) {
    throw new RigError(`it is a ${printable(found.type)}, but the rig says ${expected}`);
  }
  const { serial = found.serial, through } = board;
  if (found.serial.toLowerCase() === serial.toLowerCase()) return;
  const advice =
    through === undefined
      ? "`slopenet scan` finds each board's port"
      : "`slopenet scan --through` finds the wiring";
  throw new RigError(
    printable(`its chip is ${found.serial}, but the rig says ${serial}. ${advice}.`),
  );
}

export async function confirm(console: BoardConsole): Promise<Identity> {
  const identity = await identify(console);
  requireSame(console.board, identity);
  return identity;
}

/** As `confirm`, before the board's program is replaced: one that never returns is interrupted. */
export async function reach(console: BoardConsole): Promise<Identity & { interrupted: boolean }> {
  let interrupted = false;
  const identity = await confirm(console).catch(async (error: unknown) => {
    if (!(error instanceof SilenceError)) throw error;
    interrupted = true;
    await console.interrupt();
    return confirm(console);
  });
  return { ...identity, interrupted };
}
