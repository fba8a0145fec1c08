/** rp2040js's core with nothing around it but a buffer and a stack. */
import { RP2040 } from "rp2040js";
import type { Core } from "./blocks.ts";

export const STACK = { name: "stack", start: 0x20040000, bytes: 4096 } as const;
export const STACK_TOP = STACK.start + STACK.bytes;

const hex = (value: number): string => `0x${(value >>> 0).toString(16).padStart(8, "0")}`;

export class HardFault extends Error {
  override name = "HardFault";

  constructor(
    reason: string,
    readonly address: number,
    readonly pc: number,
    loadAddress: number,
  ) {
    const offset = (pc - loadAddress) | 0;
    super(`${reason}: address ${hex(address)}, pc ${hex(pc)} (offset ${offset} in the buffer)`);
  }
}

/** A buffer, where it lies, and the rules that its code runs by. */
export interface Loaded {
  readonly memory: DataView;
  readonly loadAddress: number;
  readonly codeStart: number;
  readonly strict: boolean;
}

const isPush = (op: number): boolean => op >> 9 === 0b1011010;
const popsPc = (op: number): boolean => op >> 8 === 0xbd;
const isBxOrBlx = (op: number): boolean => op >> 8 === 0x47;

/** SVC, CPS, WFE, WFI and MSR, which need the rest of a chip. */
const isSystem = (op: number): boolean =>
  op >> 8 === 0xdf || op >> 8 === 0xb6 || op === 0xbf20 || op === 0xbf30 || op >> 4 === 0xf38;

export class GuardedCore {
  readonly core: Core;
  readonly stack = new Uint8Array(STACK.bytes);
  private readonly stackView = new DataView(this.stack.buffer);
  private pc = 0;
  /** The lowest address on the stack that the running instruction may use. */
  private floor = 0;
  /** The offset that `reach` found. */
  private at = 0;
  private lastWord = 0;

  constructor(public loaded: Loaded) {
    const chip = new RP2040();
    const ignore = (): void => {};
    const lacking = (): never => this.fault("An instruction that Cortex-M0+ lacks", this.pc);
    chip.logger = { debug: ignore, info: ignore, warn: lacking, error: lacking };
    chip.onBreak = () => this.fault("A breakpoint or an undefined instruction", this.pc);
    const { core } = chip;
    this.core = core;
    core.readUint8 = (address) => this.reach(address, 1).getUint8(this.at);
    core.readUint16 = (address) => this.reach(address, 2).getUint16(this.at, true);
    core.readUint32 = (address) => {
      this.lastWord = this.reach(address, 4).getUint32(this.at, true);
      return this.lastWord;
    };
    core.writeUint8 = (address, value) => this.reach(address, 1, true).setUint8(this.at, value);
    core.writeUint16 = (address, value) =>
      this.reach(address, 2, true).setUint16(this.at, value, true);
    core.writeUint32 = (address, value) =>
      this.reach(address, 4, true).setUint32(this.at, value, true);
  }

  /** Runs one instruction, and gives its cycles. */
  step(): number {
    const { core } = this;
    const { memory, loadAddress } = this.loaded;
    this.pc = core.PC;
    const offset = this.pc - loadAddress;
    if (offset < 0 || offset + 2 > memory.byteLength)
      this.fault("A jump out of the buffer", this.pc);
    const op = memory.getUint16(offset, true);
    this.floor = isPush(op) ? 0 : core.SP;
    if (isSystem(op)) this.fault("A system instruction, which is not modelled", this.pc);
    if (isBxOrBlx(op)) this.needThumb(core.registers[(op >> 3) & 15]);
    const cycles = core.executeInstruction();
    if (popsPc(op)) this.needThumb(this.lastWord);
    return cycles;
  }

  fault(reason: string, address: number, pc = this.pc): never {
    throw new HardFault(reason, address, pc, this.loaded.loadAddress);
  }

  private needThumb(target: number): void {
    if (!(target & 1)) this.fault("A jump without the Thumb bit", target);
  }

  private reach(sum: number, size: number, stores = false): DataView {
    const { memory, loadAddress, codeStart, strict } = this.loaded;
    // The core adds a base and an offset without wrapping.
    const address = sum >>> 0;
    if (address % size !== 0) this.fault("An unaligned access", address);
    if (address >= STACK.start && address < STACK_TOP) {
      if (strict && address < this.floor) this.fault("An access below SP", address);
      this.at = address - STACK.start;
      return this.stackView;
    }
    this.at = address - loadAddress;
    if (this.at < 0 || this.at + size > memory.byteLength)
      this.fault(`A ${stores ? "store" : "load"} outside the buffer and the stack`, address);
    if (strict && stores && this.at + size > codeStart) this.fault("A store into code", address);
    return memory;
  }
}
