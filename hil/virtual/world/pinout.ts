/** Each type's pins, after the files in Espruino's `boards` folder. */
import type { BoardProfile } from "../../rig/profile.ts";

export interface Pinout {
  /** In the order of Espruino's pin numbers. */
  readonly pins: readonly string[];
  /** Other names of pins, such as `LED1`. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly analog: readonly string[];
  /** How many hardware buses there are. */
  readonly i2c: number;
  readonly spi: number;
}

type Row = readonly [pins: string, analog: string, aliases: string, i2c: number, spi: number];

const STM32_ANALOG = "A0-7 B0-1 C0-5";
const F4_48_PINS: Row = [
  "A0-15 B0-10 B12-15 C13-15 H0-1",
  "A0-7 B0-1",
  "LED1=B2 LED2=B12 BTN1=C13",
  3,
  3,
];
const NUCLEO: Row = ["A0-15 B0-10 B12-15 C0-15 D2 H0-1", STM32_ANALOG, "LED1=A5 BTN1=C13", 3, 4];
/** For a profile of the user's own, which says nothing of pins. */
const UNKNOWN: Row = ["A0-15 B0-15 C0-15 D0-47 BTN1", "A0-15 B0-15 C0-15 D0-47", "", 3, 3];

const ROWS = new Map<string, Row>([
  ["ESP32", ["D0-39", "D32-39", "LED1=D2 BTN1=D0", 2, 2]],
  [
    "ESPRUINOBOARD",
    ["A0-15 B0-15 C0-15 D0-2", STM32_ANALOG, "LED1=A13 LED2=A14 LED3=A15 BTN1=B12", 2, 3],
  ],
  ["ESPRUINOWIFI", F4_48_PINS],
  ["ESPR_RP2040_PICO", ["D0-29", "D26-29", "LED1=D25", 2, 2]],
  ["JOLTJS", ["D0-47 H0-7", "D2-5 D28-31 H0 H2 H4 H6", "LED1=D6 LED2=D8 LED3=D41 BTN1=D0", 2, 3]],
  ["LINUX", ["D0-32", "", "", 3, 3]],
  ["NUCLEOF401RE", NUCLEO],
  ["NUCLEOF411RE", NUCLEO],
  ["PICO_R1_3", F4_48_PINS],
  [
    "STM32F4DISCOVERY",
    [
      "A0-15 B0-15 C0-15 D0-15 E0-15 H0-1",
      STM32_ANALOG,
      "LED1=D13 LED2=D12 LED3=D14 LED4=D15 BTN1=A0",
      3,
      3,
    ],
  ],
]);

const words = (text: string): string[] => text.match(/\S+/g) ?? [];

function expand(ranges: string): string[] {
  return words(ranges).flatMap((word) => {
    const [, port, first, last] = /^(.)(\d+)-(\d+)$/.exec(word) ?? [];
    if (!port) return word;
    return Array.from({ length: +last - +first + 1 }, (_, at) => port + (+first + at));
  });
}

export function pinoutOf({ id, uarts, led }: BoardProfile): Pinout {
  const [ranges, analog, pairs, i2c, spi] = ROWS.get(id) ?? UNKNOWN;
  const aliases = new Map(words(pairs).map((pair) => pair.split("=") as [string, string]));
  const named = [...uarts.flatMap(({ tx, rx }) => [tx, rx]), ...(led ? [led] : [])];
  const pins = [...new Set([...expand(ranges), ...named.filter((name) => !aliases.has(name))])];
  for (const [short, name] of [
    ["LED", led],
    ["BTN", "BTN1"],
  ] as const) {
    const pin = name && (aliases.get(name) ?? name);
    if (pin && pin !== short && pins.includes(pin)) aliases.set(short, pin);
  }
  return { pins, aliases, analog: expand(analog), i2c, spi };
}
