import type { MemoryMap } from "../../thumb/access.ts";
import { type Block, compile } from "../../thumb/blocks.ts";
import type { Halfwords } from "../../thumb/instructions.ts";

export const RAM = { name: "ram", start: 0x20000000, bytes: 264 * 1024 } as const;
export const FLASH = { name: "flash", start: 0x10000000, bytes: 2 * 1024 * 1024 } as const;
export const CHIP_MAP: MemoryMap = { loads: [RAM, FLASH], stores: [RAM], stack: RAM };

/** The code that never changes: the boot ROM, and the start of flash. Chips with the same code share it. */
export class Blocks {
  private readonly inRom: (Block | undefined)[];
  private readonly inFlash: (Block | undefined)[];

  constructor(
    private readonly rom: Uint16Array,
    readonly code: Uint16Array,
  ) {
    this.inRom = new Array(rom.length).fill(undefined);
    this.inFlash = new Array(code.length).fill(undefined);
  }

  at(pc: number): Block | undefined {
    const table = pc >= FLASH.start ? this.inFlash : this.inRom;
    const index = (pc >= FLASH.start ? pc - FLASH.start : pc) >>> 1;
    if (index >= table.length) return undefined;
    table[index] ??= compile(pc & ~1, this.read, CHIP_MAP);
    return table[index];
  }

  private readonly read: Halfwords = (address) =>
    address >= FLASH.start ? this.code[(address - FLASH.start) / 2] : this.rom[address / 2];
}
