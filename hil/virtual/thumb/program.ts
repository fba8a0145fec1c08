import type { MemoryMap } from "./access.ts";
import { type Block, compile } from "./blocks.ts";
import { type Loaded, STACK } from "./guarded-core.ts";

/** A mutation run makes many builds, and each needs its blocks for a short while. */
const MOST_PROGRAMS = 64;
const programs = new Map<string, Program>();

/** The compiled blocks of a buffer's code, which all buffers with that code at that address share. */
export class Program {
  private readonly blocks: (Block | undefined)[];
  private readonly map: MemoryMap;
  private readonly start: number;

  private constructor(
    readonly code: Buffer,
    { loadAddress, codeStart }: Loaded,
  ) {
    this.start = loadAddress + codeStart;
    this.blocks = new Array(code.length >> 1).fill(undefined);
    const data = { name: "ram", start: loadAddress, bytes: codeStart } as const;
    const whole = { ...data, bytes: codeStart + code.length };
    this.map = { loads: [whole, STACK], stores: [data, STACK], stack: STACK };
  }

  /** @param code the buffer from `codeStart` on */
  static of(code: Buffer, loaded: Loaded): Program {
    const key = `${loaded.loadAddress},${loaded.codeStart},${code.toString("latin1")}`;
    const program = programs.get(key) ?? new Program(Buffer.from(code), loaded);
    programs.delete(key);
    programs.set(key, program);
    if (programs.size > MOST_PROGRAMS) programs.delete([...programs.keys()][0]);
    return program;
  }

  at(pc: number): Block | undefined {
    const index = (pc - this.start) >>> 1;
    if (index >= this.blocks.length) return undefined;
    this.blocks[index] ??= compile(pc, this.read, this.map);
    return this.blocks[index];
  }

  private readonly read = (address: number): number | undefined => {
    const at = address - this.start;
    return at >= 0 && at + 2 <= this.code.length ? this.code.readUInt16LE(at) : undefined;
  };
}
