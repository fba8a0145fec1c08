/** Compiles runs of instructions into functions, and runs them beside rp2040js's core. */
import type { RP2040 } from "rp2040js";
import { LEAVE, type MemoryMap } from "./access.ts";
import { decode, type Halfwords, PC } from "./instructions.ts";

export type Core = RP2040["core"];

/** A chip's state, as a block sees it. It also holds `viewsOf` each region in the block's map. */
export interface Views {
  readonly registers: Int32Array;
  /** `nz`, `c` and `v`. */
  readonly flags: Int32Array;
}

export function coreViews(core: Core): Views {
  return { registers: new Int32Array(core.registers.buffer), flags: new Int32Array(3) };
}

/** Runs at least one instruction and gives the cycles taken, or gives 0 if rp2040js must run the next. */
export type Block = (views: Views) => number;

/** Longer blocks take V8 more time to compile than they save. */
const MOST_INSTRUCTIONS = 40;
const FLAGS = ["nz", "c", "v"];

/** Follows jumps and calls, and leaves where a branch is taken. */
function bodyFrom(start: number, read: Halfwords, map: MemoryMap): string {
  const returns: number[] = [];
  let [pc, cycles, body] = [start, 0, ""];
  const exit = (to: number | string, after: number): string =>
    `{pc=${to};cycles=${after};break block}`;
  for (let left = MOST_INSTRUCTIONS; left > 0; left--) {
    const instruction = decode(pc, read, map);
    if (!instruction) break;
    const { code, jump = pc + 2, returnsTo, branch } = instruction;
    body += code.replaceAll(LEAVE, exit(pc, cycles));
    cycles += instruction.cycles;
    if (branch) body += `if(${branch.when})${exit(branch.to, cycles + 1)}`;
    if (returnsTo !== undefined) returns.push(returnsTo);
    const expected = typeof jump === "number" ? jump : returns.pop();
    if (expected === undefined) return body + exit(jump, cycles);
    if (expected !== jump) body += `if((${jump})!==${expected})${exit(jump, cycles)}`;
    pc = expected;
  }
  return body + exit(pc, cycles);
}

export function compile(start: number, read: Halfwords, map: MemoryMap): Block {
  const body = bodyFrom(start, read, map);
  const named = (pattern: RegExp): string[] => [...new Set(body.match(pattern))];
  const home = (name: string): string =>
    FLAGS.includes(name) ? `flags[${FLAGS.indexOf(name)}]` : `registers[${name.slice(1)}]`;
  const used = named(/\b(r\d+|nz|c|v)\b/g).map((name) => `,${name}=${home(name)}`);
  const changed = named(/\b(r\d+|nz|c|v)(?==[^=])/g).map((name) => `${home(name)}=${name};`);
  return new Function(
    `{${["registers", "flags", ...named(/\b(ram|flash|stack)\d+/g)]}}`,
    `let a=0,b=0,pc=0,cycles=0${used.join("")};block:{${body}}${changed.join("")}registers[15]=pc;return cycles`,
  ) as Block;
}

/**
 * Gives the cycles that it ran. It stops soon after `budget`, or before an instruction that is left
 * to rp2040js.
 */
export function runBlocks(
  core: Core,
  blocks: { at(pc: number): Block | undefined },
  views: Views,
  budget: number,
): number {
  const { registers, flags } = views;
  flags[0] = core.Z ? 0 : core.N ? -1 : 1;
  flags[1] = Number(core.C);
  flags[2] = Number(core.V);
  let cycles = 0;
  while (cycles < budget) {
    const taken = blocks.at(registers[PC])?.(views);
    if (!taken) break;
    cycles += taken;
  }
  core.N = flags[0] < 0;
  core.Z = flags[0] === 0;
  core.C = flags[1] === 1;
  core.V = flags[2] === 1;
  return cycles;
}
