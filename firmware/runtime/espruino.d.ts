/** The parts of Espruino that the firmware uses, and the flags that the build defines. */

/** Whether the fault and trace hooks are built in. */
declare const HOOKS: boolean;

/** Whether an app is built in, and its sizes. Each member becomes a constant. */
declare const APP: ReturnType<typeof import("../format/app.ts").appConstants>;
/** The line of the app that ran last. */
declare const SN_LINE: number;

interface EspruinoUart {
  setup(baud: number, options: Readonly<Record<string, string>>): void;
  on(event: "data", listener: (chunk: string) => void): void;
  write(bytes: Uint8Array): void;
}

interface EspruinoPin {
  write(level: boolean | number): void;
}

/** A Uint8Array, whose `set` on Espruino also takes a byte string, and drops what does not fit. */
type EspruinoBytes = Uint8Array & { set(bytes: string, offset: number): void };

declare const E: {
  CRC32(data: string | Uint8Array): number;
  hwRand(): number;
  setConsole(device: string, options: { force: boolean }): void;
  enableWatchdog(seconds: number): void;
};
declare function getTime(): number;
declare function getSerial(): string;
declare function changeInterval(timer: NodeJS.Timeout, ms: number): void;
declare function print(text: string): void;
declare function btoa(bytes: Uint8Array | string): string;
