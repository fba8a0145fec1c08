import type { BoardProfile } from "../../rig/profile.ts";
import type { Chip } from "./chip.ts";
import { WEIGHTS } from "./cpu/costs.ts";
import { type Cpu, STOP } from "./cpu/cpu.ts";
import { Realm } from "./cpu/realm.ts";
import { describeUncaught } from "./inspect.ts";
import type { Gpio } from "./io/gpio.ts";
import type { Ports } from "./io/ports.ts";
import { FAILED } from "./repl.ts";
import { loadImage, SAVED_CODE, saveImage } from "./saved-code.ts";
import { Storage } from "./storage.ts";
import { Terminal } from "./terminal.ts";
import { type Timer, Timers } from "./timers.ts";
import { Watches } from "./watches.ts";

export type ErrorFlag = "FIFO_FULL" | "BUFFER_FULL" | "CALLBACK";
export type Restart =
  | { readonly kind: "power" | "load" | "reset" | "save" }
  | { readonly kind: "file"; readonly name: string };

/** The Espruino that runs on a board: what programs can see and do. */
export class Interpreter {
  readonly profile: BoardProfile;
  readonly cpu: Cpu;
  readonly chip: Chip;
  readonly ports: Ports;
  readonly terminal: Terminal;
  readonly storage: Storage;
  readonly timers = new Timers();
  readonly watches = new Watches();
  /** `reset()` and `load()` wait for the end of the idle loop's pass. */
  restart: Restart | undefined;
  /** The timer whose callback has not returned. */
  runningTimer: Timer | undefined;
  initHandlers: unknown[] = [];
  uncaughtHandlers: unknown[] = [];
  /** The globals that no program made. */
  builtIns: readonly string[] = [];
  private flags: ErrorFlag[] = [];
  private flagsReported = 0;
  private current: Realm | undefined;

  constructor(
    profile: BoardProfile,
    cpu: Cpu,
    chip: Chip,
    ports: Ports,
    readonly gpio: Gpio,
    private readonly installGlobals: (interpreter: Interpreter, realm: Realm) => void,
  ) {
    this.profile = profile;
    this.cpu = cpu;
    this.chip = chip;
    this.ports = ports;
    gpio.onChange = (pin) => this.watches.notice(pin, gpio.isHigh(pin), cpu.now);
    this.terminal = new Terminal(ports, profile.id, (line) => this.run(line));
    this.storage = new Storage(profile.storageBytes, () =>
      this.terminal.repl.say("Compacting... \n"),
    );
  }

  /** Made on first use, since a context is the dearest part of a board. */
  get realm(): Realm {
    if (!this.current) {
      this.current = new Realm(this.cpu);
      this.installGlobals(this, this.current);
      this.builtIns = Object.keys(this.current.globals);
    }
    return this.current;
  }

  /** Runs a function or source text, and prints what it throws unless a handler takes it. */
  run(
    code: unknown,
    self?: unknown,
    args: unknown[] = [],
    handlers: readonly unknown[] = this.uncaughtHandlers,
  ): unknown {
    try {
      if (typeof code !== "function") return this.realm.evaluate(String(code));
      this.cpu.charge(WEIGHTS.call);
      return Reflect.apply(code, self, args);
    } catch (thrown) {
      if (thrown === STOP) throw thrown;
      if (handlers.length === 0) this.terminal.repl.print(describeUncaught(thrown));
      for (const handler of handlers) this.run(handler, undefined, [thrown], []);
      return FAILED;
    }
  }

  readonly runTimer = (timer: Timer): void => {
    this.runningTimer = timer;
    this.cpu.charge(WEIGHTS.callback);
    this.run(timer.callback, undefined, timer.args);
    this.runningTimer = undefined;
  };

  raise(flag: ErrorFlag): void {
    if (!this.flags.includes(flag)) this.flags.push(flag);
  }

  takeFlags(): ErrorFlag[] {
    this.flagsReported = 0;
    return this.flags.splice(0);
  }

  reportFlags(): void {
    if (this.flagsReported === this.flags.length) return;
    const fresh = this.flags.slice(this.flagsReported);
    this.flagsReported = this.flags.length;
    this.terminal.repl.print(`New interpreter error: ${fresh.join(",")}\n`);
  }

  /** Forgets everything in RAM. */
  wipe(): void {
    this.current = undefined;
    this.restart = undefined;
    this.runningTimer = undefined;
    this.initHandlers = [];
    this.uncaughtHandlers = [];
    this.timers.clear();
    this.takeFlags();
    this.watches.clear();
    this.gpio.clear();
  }

  boot(restart: Restart): void {
    const { kind } = restart;
    const { storage, terminal } = this;
    if (kind === "save") {
      this.restart = undefined;
      saveImage(this);
    } else {
      this.wipe();
      this.ports.reset(this.cpu.now);
    }
    const soft = kind === "load" || kind === "save";
    if (soft) {
      terminal.repl.endLine();
    } else {
      terminal.forced = false;
      terminal.repl.restart();
    }
    const loads = soft || kind === "power";
    const hasCode = loads && SAVED_CODE.some((name) => storage.read(name) !== undefined);
    if (loads && kind !== "save") loadImage(this);
    const main = loads && storage.read(".bootrst") === undefined ? ".bootcde" : ".bootrst";
    if (kind === "power") this.runFile(".bootPowerOn");
    for (const name of [".boot0", ".boot1", ".boot2", ".boot3", main]) this.runFile(name);
    for (const handler of this.initHandlers) this.run(handler);
    const onInit = this.current?.globals.onInit;
    if (typeof onInit === "function") {
      if (terminal.repl.echoing) terminal.repl.say("Running onInit()...\n");
      this.run(onInit);
    }
    if (!soft && !hasCode) terminal.repl.greet();
    if (restart.kind === "file") this.runFile(restart.name);
  }

  private runFile(name: string): void {
    const source = this.storage.read(name);
    if (source !== undefined) this.run(source);
  }
}
