import { crc32 } from "node:zlib";
import type { Globals } from "../cpu/realm.ts";
import type { Interpreter } from "../interpreter.ts";
import { toBuffer, toBytes } from "./bytes.ts";
import { Backings, nativeCall } from "./native.ts";

/** The global `E`. */
export function eObject(interpreter: Interpreter, globals: Globals): object {
  const { chip, cpu, ports, storage, terminal } = interpreter;
  const flags = {};
  const backings = new Backings();

  function charged<Bytes extends { length: number }>(bytes: Bytes): Bytes {
    cpu.chargeElements(bytes.length);
    return bytes;
  }

  return {
    CRC32: (data: unknown) => crc32(charged(toBuffer(data))),
    toUint8Array: (...data: unknown[]) => new globals.Uint8Array(charged(toBuffer(data))),
    toString: (...data: unknown[]) => backings.textOf(data) ?? charged(toBytes(data)),
    nativeCall: (offset: unknown, signature: unknown, data: unknown) =>
      nativeCall(interpreter, offset, signature, backings.memoryOf(data)),
    /** Nothing here has an address, so nothing moves. */
    defrag(): void {},
    clip: (value: number, low: number, high: number) => Math.min(Math.max(value, low), high),
    hwRand: () => chip.hwRand(),
    srand: (seed: number) => chip.srand(seed),
    getTemperature: () => chip.temperature(),
    setBootCode(code: unknown, alwaysExec?: unknown): void {
      storage.erase(".bootcde");
      storage.erase(".bootrst");
      if (typeof code === "string" && code !== "")
        storage.write(alwaysExec ? ".bootrst" : ".bootcde", charged(code), 0, 0);
    },
    setPassword(password: unknown): void {
      terminal.repl.password = password === undefined ? undefined : String(password);
    },
    lockConsole(): void {
      terminal.repl.locked = terminal.repl.password !== undefined;
    },
    getConsole: () => terminal.device?.name ?? null,
    setConsole(target: unknown, options?: { force?: unknown }): void {
      const device = ports.named(String(target));
      if (!device && target !== null) throw new Error(`Unknown device type "${target}"`);
      terminal.move(device, Boolean(options?.force));
    },
    enableWatchdog: (seconds: number, automatic: unknown = true) =>
      chip.enableWatchdog(Number(seconds) || 0, Boolean(automatic)),
    kickWatchdog: () => chip.kickWatchdog(),
    reboot(): void {
      cpu.setRebootAt(cpu.now);
      cpu.stop();
    },
    getErrorFlags: () => globals.Array.of(...interpreter.takeFlags()),
    /** Flags are remembered and change nothing. */
    setFlags: (changes: object) => void Object.assign(flags, changes),
    getFlags: () => ({ ...flags }),
    on(event: unknown, handler: unknown): void {
      if (event === "init") interpreter.initHandlers.push(handler);
    },
  };
}
