import type { RP2040 } from "rp2040js";
import { viewsOf } from "../../thumb/access.ts";
import { coreViews, runBlocks, type Views } from "../../thumb/blocks.ts";
import type { Blocks } from "./blocks.ts";

/** Runs compiled blocks where it can, and leaves peripherals, exceptions and code in RAM to rp2040js. */
export class Processor {
  private readonly views: Views;

  /** @param blocks without them, rp2040js runs everything */
  constructor(
    private readonly chip: RP2040,
    public blocks: Blocks | undefined,
  ) {
    const { sram, flash, core } = chip;
    this.views = { ...coreViews(core), ...viewsOf("ram", sram), ...viewsOf("flash", flash) };
  }

  /**
   * Gives the cycles that it ran. It stops soon after `budget`, or before an instruction that may
   * touch a peripheral, which must see the right time. That instruction is a run by itself.
   */
  run(budget: number): number {
    const { blocks, views } = this;
    const { core } = this.chip;
    if (!blocks || core.interruptsUpdated || (core.N && core.Z)) return core.executeInstruction();
    const cycles = runBlocks(core, blocks, views, budget);
    if (cycles === 0) return core.executeInstruction();
    core.cycles += cycles;
    return cycles;
  }
}
