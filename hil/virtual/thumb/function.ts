/** Calls Thumb code that lies in a buffer, after its data, by ARM's calling convention. */
import { viewsOf } from "./access.ts";
import { coreViews, runBlocks, type Views } from "./blocks.ts";
import { GuardedCore, type Loaded, STACK, STACK_TOP } from "./guarded-core.ts";
import { LR, PC, SP } from "./instructions.ts";
import { Program } from "./program.ts";

export { HardFault } from "./guarded-core.ts";

export interface ThumbOptions {
  /**
   * Runs every instruction on rp2040js, and also refuses stores into code, accesses below SP, and a
   * return that has not restored r4 to r11 and SP.
   */
  readonly strict?: boolean;
  /** The offset where data ends, if that is before the entry. */
  readonly codeStart?: number;
  /** The buffer's address: a multiple of 4, in the 256 KiB from 0x20000000. */
  readonly loadAddress?: number;
  /** A call that takes longer is taken never to return. */
  readonly mostCycles?: number;
}

const RAM_START = 0x20000000;
const DEFAULT_LOAD_ADDRESS = 0x20010000;
const DEFAULT_MOST_CYCLES = 5_000_000;
/** The caller's address, where there is no memory. */
const RETURN = 0x10000100;
/** What the caller left in the registers and on the stack. As an address, it faults. */
const LITTER = 0x5a5a5a5a;
const litterIn = (register: number): number => LITTER + register;

let shared: GuardedCore | undefined;

/** The code works on `memory` in place. Only one call runs at a time, so all share one core. */
export class ThumbFunction implements Loaded {
  /** What the last call took. */
  cycles = 0;
  /** How many of its instructions ran on rp2040js, which is slow. */
  steps = 0;
  /** In strict mode, the most bytes of stack that any call has used. */
  deepestStack = 0;
  readonly memory: DataView;
  readonly loadAddress: number;
  readonly strict: boolean;
  codeStart: number;
  private readonly mostCycles: number;
  private readonly guarded: GuardedCore;
  private readonly views: Views;
  private code: Buffer;
  private program: Program | undefined;

  /** @param entry an offset in `memory`, whose lowest bit is ignored */
  constructor(
    memory: Uint8Array,
    private readonly entry: number,
    options: ThumbOptions = {},
  ) {
    this.memory = new DataView(memory.buffer, memory.byteOffset, memory.length);
    this.loadAddress = options.loadAddress ?? DEFAULT_LOAD_ADDRESS;
    const { loadAddress } = this;
    if (loadAddress % 4 || loadAddress < RAM_START || loadAddress + memory.length > STACK.start)
      throw new RangeError(`A buffer cannot be loaded at 0x${loadAddress.toString(16)}`);
    this.strict = options.strict ?? false;
    this.codeStart = options.codeStart ?? Math.min((entry & ~1) >>> 0, memory.length & ~1);
    this.mostCycles = options.mostCycles ?? DEFAULT_MOST_CYCLES;
    this.code = this.codeInMemory();
    shared ??= new GuardedCore(this);
    this.guarded = shared;
    const { core, stack } = shared;
    this.views = { ...coreViews(core), ...viewsOf("ram", memory), ...viewsOf("stack", stack) };
  }

  /** Gives r0 as a signed integer, or throws a `HardFault`. */
  call(a = 0, b = 0, c = 0, d = 0): number {
    const { guarded } = this;
    const { core } = guarded;
    const { registers } = this.views;
    guarded.loaded = this;
    guarded.stack.fill(LITTER & 255);
    core.APSR = 0;
    registers[0] = a;
    registers[1] = b;
    registers[2] = c;
    registers[3] = d;
    for (let register = 4; register < SP; register++) registers[register] = litterIn(register);
    registers[SP] = STACK_TOP;
    registers[LR] = RETURN | 1;
    registers[PC] = (this.loadAddress + this.entry) & ~1;
    this.cycles = 0;
    this.steps = 0;
    while (registers[PC] !== RETURN) {
      if (this.cycles >= this.mostCycles)
        guarded.fault(`No return in ${this.mostCycles} cycles`, core.PC, core.PC);
      const taken = this.strict
        ? 0
        : runBlocks(core, this.compiled(), this.views, this.mostCycles - this.cycles);
      this.cycles += taken || this.step();
    }
    if (this.strict) this.checkRestored();
    return registers[0];
  }

  private step(): number {
    const { guarded } = this;
    const cycles = guarded.step();
    this.steps++;
    if (this.strict) this.deepestStack = Math.max(this.deepestStack, STACK_TOP - guarded.core.SP);
    return cycles;
  }

  /** The blocks for the code as it is now, which may start lower than was known, or have changed. */
  private compiled(): Program {
    const offset = this.views.registers[PC] - this.loadAddress;
    if (offset >= 0 && offset < this.codeStart) {
      this.codeStart = offset;
      this.code = this.codeInMemory();
    }
    if (!this.program?.code.equals(this.code)) this.program = Program.of(this.code, this);
    return this.program;
  }

  private codeInMemory(): Buffer {
    const { buffer, byteOffset, byteLength } = this.memory;
    return Buffer.from(buffer, byteOffset + this.codeStart, byteLength - this.codeStart);
  }

  private checkRestored(): void {
    const { registers } = this.views;
    if (registers[SP] !== STACK_TOP) this.guarded.fault("SP is not restored", registers[SP]);
    for (let register = 4; register <= 11; register++) {
      if (registers[register] !== litterIn(register))
        this.guarded.fault(`r${register} is not restored`, registers[register]);
    }
  }
}
