/** Compiled blocks beside rp2040js's own core, on made-up code. */
import { RP2040 } from "rp2040js";
import { expect, test } from "vitest";
import { Blocks, CHIP_MAP, FLASH, RAM } from "../../../hil/virtual/rp2040/core/blocks.ts";
import { Processor } from "../../../hil/virtual/rp2040/core/processor.ts";
import { decode } from "../../../hil/virtual/thumb/instructions.ts";
import { below, pick, seeded } from "../../../src/random.ts";

const [ours, stock] = [new RP2040(), new RP2040()];
const CODE_HALFWORDS = 1024;
/** Stores land in the first few kilobytes of RAM, or near its end. */
const WATCHED = [
  [0, 8192],
  [RAM.bytes - 2048, RAM.bytes],
];
const BREAKPOINT = 0xbe00;
for (const chip of [ours, stock]) {
  const quiet = () => {};
  chip.logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
}

function valueFrom(random) {
  const align = pick(random, [~3, ~3, ~3, ~0]);
  return pick(random, [
    below(random, 2 ** 32),
    below(random, 40),
    pick(random, [0, 1, -1, 2 ** 31, 2 ** 31 - 1]),
    (RAM.start + below(random, 4096)) & align,
    (RAM.start + below(random, 4096)) & align,
    (RAM.start + RAM.bytes - below(random, 64)) & align,
    (FLASH.start + below(random, 2 * CODE_HALFWORDS)) & align,
  ]);
}

function stateOf({ core, sram }) {
  const { N, Z, C, V, cycles } = core;
  const memory = WATCHED.map(([from, to]) =>
    Buffer.from(sram.buffer, from, to - from).toString("latin1"),
  );
  return { registers: [...core.registers], N, Z, C, V, cycles, memory };
}

/** Runs one block, and then as many cycles on the stock core. Gives whether the block ran at all. */
function compare(code, random, blocks = new Blocks(new Uint16Array(0), code)) {
  const registers = Array.from({ length: 15 }, () => valueFrom(random));
  registers[13] = RAM.start + 4 * (16 + below(random, 512));
  const [sign, C, V] = [below(random, 3), random() < 0.5, random() < 0.5];
  const pc = FLASH.start + 2 * (CODE_HALFWORDS / 2 + below(random, 2));
  const stack = Array.from({ length: 10 }, () => valueFrom(random));
  for (const chip of [ours, stock]) {
    chip.flash16.set(code);
    chip.core.registers.set([...registers, pc]);
    new Uint32Array(chip.sram.buffer).set(stack, (registers[13] - RAM.start) / 4);
    Object.assign(chip.core, { N: sign === 1, Z: sign === 2, C, V, cycles: 0 });
  }
  let fellBack = false;
  ours.core.executeInstruction = () => {
    fellBack = true;
    return 0;
  };
  new Processor(ours, blocks).run(1);
  while (stock.core.cycles < ours.core.cycles) stock.core.executeInstruction();
  const shown = code.subarray(CODE_HALFWORDS / 2, CODE_HALFWORDS / 2 + 4);
  expect(stateOf(ours), [...shown].map((op) => op.toString(16)).join(" ")).toEqual(stateOf(stock));
  return !fellBack;
}

function compiledOpcode(random) {
  for (;;) {
    const op = below(random, 2 ** 16);
    if (decode(FLASH.start, () => op, CHIP_MAP)) return op;
  }
}

test("each instruction alone has rp2040js's effect and takes its cycles", () => {
  const random = seeded("1", "instructions");
  let ran = 0;
  // Every value of the top ten bits, which tell all instructions apart.
  for (let at = 0; at < 3 * 1024; at++) {
    const code = new Uint16Array(CODE_HALFWORDS).fill(BREAKPOINT);
    const op = ((at % 1024) << 6) | below(random, 64);
    code.fill(op, CODE_HALFWORDS / 2, CODE_HALFWORDS / 2 + 2);
    ran += Number(compare(code, random));
  }
  // The rest had an address outside memory, or are left to rp2040js.
  expect(ran).toBeGreaterThan(1536);
});

test("so do runs of them, through branches, calls and returns", () => {
  const random = seeded("1", "runs");
  const call = (halfwords) => [0xf000, 0xf800 | halfwords];
  const [push, pop, back] = [0xb510, 0xbd10, 0x4770];
  for (let run = 0; run < 300; run++) {
    const some = () => Array.from({ length: 3 }, () => compiledOpcode(random));
    const code = Uint16Array.from({ length: CODE_HALFWORDS }, () => compiledOpcode(random));
    const callee = pick(random, [
      [...some(), back],
      [push, ...some(), pop],
    ]);
    if (run % 2) code.set([0x2001, ...call(3), ...some(), ...callee], CODE_HALFWORDS / 2);
    compare(code, random);
  }
});

test("the comparison notices a block that is wrong", () => {
  const filled = (op) => new Uint16Array(CODE_HALFWORDS).fill(op);
  const [adds, subtracts] = [filled(0x3001), filled(0x3801)];
  const wrong = new Blocks(new Uint16Array(0), subtracts);
  expect(() => compare(adds, seeded("1", "wrong"), wrong)).toThrow();
});
