import type { Realm } from "../cpu/realm.ts";
import { inspect } from "../inspect.ts";
import type { Interpreter } from "../interpreter.ts";
import { VERSION } from "../repl.ts";
import { SAVED_CODE } from "../saved-code.ts";
import { installBuses } from "./buses.ts";
import { eObject } from "./e.ts";
import { installLanguage } from "./language.ts";
import { installPins } from "./pins.ts";
import { serialObject } from "./serial.ts";
import { storageModule } from "./storage.ts";
import { timerFunctions } from "./timers.ts";
import { watchFunctions } from "./watches.ts";

/** Gives a new JavaScript world Espruino's built-ins. */
export function installGlobals(interpreter: Interpreter, realm: Realm): void {
  const { chip, cpu, ports, profile, storage, terminal } = interpreter;
  const { globals } = realm;
  const storageApi = storageModule(interpreter, globals);

  function print(...values: unknown[]): void {
    const text = values.map((each) => (typeof each === "string" ? each : inspect(each))).join(" ");
    cpu.chargeElements(text.length);
    terminal.repl.print(`${text}\n`);
  }

  installLanguage(interpreter, realm);
  installPins(interpreter, globals);
  installBuses(interpreter, globals);
  for (const device of ports.devices) {
    globals[device.name] = serialObject(interpreter, device, globals);
  }
  Object.assign(globals, timerFunctions(interpreter), watchFunctions(interpreter, globals), {
    E: eObject(interpreter, globals),
    print,
    console: { log: print, warn: print, error: print },
    process: {
      version: VERSION,
      env: { VERSION, BOARD: profile.id, SERIAL: chip.serial, CONSOLE: ports.host.name },
      on(event: unknown, listener: unknown): void {
        if (event === "uncaughtException") interpreter.uncaughtHandlers.push(listener);
      },
    },
    getSerial: () => chip.serial,
    echo(on: unknown): void {
      terminal.repl.echo = Boolean(on);
    },
    require(name: unknown): object {
      if (name === "Storage") return storageApi;
      throw new Error(`Module "${name}" not found`);
    },
    reset(clearFlash?: unknown): void {
      if (clearFlash) {
        terminal.repl.say("Erasing saved code.\nDone!\n");
        for (const name of SAVED_CODE) storage.erase(name);
      }
      interpreter.restart = { kind: "reset" };
    },
    save(): void {
      if (storage.read(".bootcde") !== undefined)
        throw new Error("Cannot save: .bootcde file already exists. Please remove it first.");
      interpreter.restart = { kind: "save" };
    },
    load(name?: unknown): void {
      interpreter.restart = name ? { kind: "file", name: String(name) } : { kind: "load" };
    },
  });
}
