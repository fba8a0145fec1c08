import { readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { PACKAGE_ROOT } from "../../src/package-root.ts";
import { Source } from "./source.ts";

/** These end up as names in a board's global scope. */
const identifier = z
  .string()
  .regex(/^[A-Za-z][A-Za-z0-9_]*$/, "must be a name such as B6 or Serial1");
// Espruino knows these in one letter case only, and would quietly use a default for a pin that it does not know.
const pin = z.string().regex(/^[A-Z][A-Z0-9_]*$/, "must be a name in capitals, such as B6");
const device = z.string().regex(/^(USB|Serial\d)$/, "must be USB or a name such as Serial1");
const positive = z.int().positive();

export const profileSchema = z.strictObject({
  version: z.literal(1, "must be 1"),
  /** `process.env.BOARD`. */
  id: identifier,
  name: z.string(),
  /** The UARTs that are free for links, in port order. */
  uarts: z
    .array(
      z.strictObject({
        device,
        tx: pin,
        rx: pin,
        /** Linux only: the file that the UART opens in place of its pins, from the working folder. */
        path: identifier.optional(),
        note: z.string().optional(),
      }),
    )
    .max(8),
  /** `fallback` is where an unpinned console goes when USB is away. `baud` is absent on native USB. */
  console: z.strictObject({
    device,
    baud: positive.optional(),
    fallback: device.optional(),
  }),
  led: pin.optional(),
  /** Lower-case `vid:pid`. */
  usb: z.array(z.string().regex(/^[0-9a-f]{4}:[0-9a-f]{4}$/)),
  /** The link's T with the JavaScript kernel, or with an app. */
  periodMs: positive.max(1000),
  /** The link's T with the native kernel and no app. A board that has it runs Thumb code. */
  nativePeriodMs: positive.max(1000).optional(),
  cpuMHz: positive,
  /** The processor's cycles for one pass of `for(i=0;i<n;i++)x=k`. */
  cyclesPerPass: positive.max(1_000_000).optional(),
  /** The fraction by which `getTime` and the timers may run fast or slow. */
  clockError: z.number().min(0).max(0.5).optional(),
  variables: positive,
  storageBytes: positive,
  /** The receive and transmit queues, each shared by all ports. */
  queueBytes: z.strictObject({ rx: positive, tx: positive }),
  /**
   * The size of each UART's two hardware FIFOs, if Espruino serves them with no interrupt. It then reads
   * only between passes of its idle loop, and a write waits for room.
   */
  uartFifoBytes: positive.optional(),
  /** The time between reads of the UARTs, if a task of their own polls them. */
  uartPollMs: positive.max(1000).optional(),
  /** Whether Espruino seeds `Math.random` from hardware at boot, and `E.hwRand` has a real source. */
  entropy: z.strictObject({ seedsRandom: z.boolean(), hardware: z.boolean() }),
});

export type BoardProfile = z.infer<typeof profileSchema>;

let builtIn: BoardProfile[] | undefined;

export function builtInProfiles(): readonly BoardProfile[] {
  const folder = join(PACKAGE_ROOT, "boards");
  builtIn ??= readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .sort()
    .map((file) => profileSchema.parse(JSON.parse(readFileSync(join(folder, file), "utf8"))));
  return builtIn;
}

const BLUETOOTH_ONLY = "its only UART carries the console, and slopenet has no Bluetooth console";
const TRANSMIT_ONLY = "Serial1 carries the console, and Serial2 can only transmit";
const INTERFACE_CHIP = "its only UART carries the console, through the USB interface chip";

/** Espruino boards that have no UART to spare for a link, and why. */
export const REFUSED_TYPES: ReadonlyMap<string, string> = new Map([
  ["ESP8266_4MB", TRANSMIT_ONLY],
  ["ESP8266_BOARD", TRANSMIT_ONLY],
  ["MDBT42Q", BLUETOOTH_ONLY],
  ["MICROBIT1", INTERFACE_CHIP],
  ["MICROBIT2", INTERFACE_CHIP],
  ["PIXLJS", BLUETOOTH_ONLY],
  ["PUCKJS", BLUETOOTH_ONLY],
]);

export function isProfileFile(type: string): boolean {
  return /\.json$/i.test(type);
}

/** What the schema cannot say, and would only show on the board. */
function conflictIn({ uarts, console }: BoardProfile): string | undefined {
  if (uarts.length === 0) return "a board needs a free UART, and this one lists none";
  if (uarts.some(({ device }) => device === console.device))
    return `${console.device} carries the console, so it cannot be a link as well`;
  const names = uarts.flatMap(({ device, tx, rx }) => [device, tx, rx]);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  return twice && `${twice} is given twice`;
}

function readProfile(file: string): BoardProfile {
  const source = new Source(file, "core");
  const profile = source.read(profileSchema);
  const conflict = conflictIn(profile);
  return conflict ? source.fail(["uarts"], conflict) : profile;
}

/** @param type a `process.env.BOARD` value, or a profile file, which is looked for from `folder` */
export function profileFor(type: string, folder = "."): BoardProfile {
  if (isProfileFile(type)) return readProfile(isAbsolute(type) ? type : join(folder, type));
  const id = type.toUpperCase();
  const profile = builtInProfiles().find((each) => each.id === id);
  if (profile) return profile;
  const reason = REFUSED_TYPES.get(id);
  if (reason) throw new InputError(`${id} has no free UART for a link: ${reason}.`);
  const known = builtInProfiles().map((each) => each.id);
  throw new InputError(
    `Unknown board type "${type}". Choose one of: ${known.join(", ")}, or name a .json profile of your own.`,
  );
}
