import { describe, expect, it } from "vitest";
import { HardFault, ThumbFunction } from "../../../hil/virtual/thumb/function.ts";
import { ACCUMULATE, bufferWith, DATA_BYTES } from "./thumb-programs.ts";

const BUFFER = 0x20010000;
const CODE = BUFFER + DATA_BYTES;
const STACK_TOP = 0x20041000;
const RETURN = 0x4770; // bx lr
const LOAD = [0x6800, RETURN]; // ldr r0,[r0]
const STORE = [0x6001, RETURN]; // str r1,[r0]

const load = (halfwords, options = {}) =>
  new ThumbFunction(bufferWith(halfwords), DATA_BYTES | 1, { mostCycles: 10_000, ...options });

function faultOf(code, ...args) {
  try {
    code.call(...args);
  } catch (fault) {
    expect(fault).toBeInstanceOf(HardFault);
    return [fault.message.split(":")[0], fault.address, fault.pc];
  }
}

describe.each([false, true])("with strict: %s", (strict) => {
  it.each([0x20000000, 0x2002abcc])("works on its buffer in place at %d", (loadAddress) => {
    const memory = bufferWith(ACCUMULATE);
    const code = new ThumbFunction(memory, DATA_BYTES, { strict, loadAddress });
    const words = new Int32Array(memory.buffer);
    words[0] = -20;
    expect([code.call(1, 2, 3), words[0], code.cycles]).toEqual([-14, -14, 11]);
    expect(code.steps).toBe(strict ? ACCUMULATE.length : 0);
  });

  const outside = (access) => `A ${access} outside the buffer and the stack`;
  const lacking = "An instruction that Cortex-M0+ lacks";
  const [even, system] = [
    "A jump without the Thumb bit",
    "A system instruction, which is not modelled",
  ];
  it.each([
    ["a load before the buffer", LOAD, BUFFER - 4, outside("load")],
    ["a load after it", LOAD, CODE + 4, outside("load")],
    ["a load from flash", LOAD, 0x10000000, outside("load")],
    ["a store before the buffer", STORE, BUFFER - 4, outside("store")],
    ["a store to a peripheral", STORE, 0xd0000000, outside("store")],
    ["a store in the caller's frame", STORE, STACK_TOP, outside("store")],
    ["ldrb after the buffer", [0x7800, RETURN], CODE + 4, outside("load")],
    ["ldm r0,{r0,r1} across its end", [0xc803, RETURN], CODE, outside("load"), CODE + 4],
    ["an unaligned word", LOAD, BUFFER + 2, "An unaligned access"],
    ["an unaligned strh", [0x8001, RETURN], BUFFER + 1, "An unaligned access"],
    ["endless pushes", [0xb401, 0xe7fd], 0, outside("store"), STACK_TOP - 4100],
    ["cbz", [0xb100, RETURN], CODE, lacking],
    ["it", [0xbf08, RETURN], CODE, lacking],
    ["udiv", [0xfbb0, 0xf0f1, RETURN], CODE, lacking],
    ["udf", [0xde00], CODE, "A breakpoint or an undefined instruction"],
    ["svc", [0xdf00, RETURN], CODE, system],
    ["wfi", [0xbf30, RETURN], CODE, system],
    ["bx r0 to an even address", [0x4700, RETURN], CODE + 2, even],
    ["an endless loop", [0xe7fe], CODE, "No return in 10000 cycles"],
  ])("faults on %s", (_, halfwords, argument, reason, address = argument) => {
    expect(faultOf(load(halfwords, { strict }), argument)).toEqual([reason, address, CODE]);
    expect(load(ACCUMULATE, { strict }).call(7)).toBe(7);
  });

  it("faults on a jump out of the buffer, and on popping an even address", () => {
    const away = faultOf(load([0x4700], { strict }), 0x101); // bx r0
    expect(away).toEqual(["A jump out of the buffer", 0x100, 0x100]);
    const popped = faultOf(load([0xb401, 0xbd00], { strict }), CODE); // push {r0}; pop {pc}
    expect(popped).toEqual([even, CODE, CODE + 2]);
  });

  it("runs code that has changed, and leaves other buffers' code as it was", () => {
    const memories = [0, 1].map(() => bufferWith([0x2001, RETURN])); // movs r0,#1
    const codes = memories.map((memory) => new ThumbFunction(memory, DATA_BYTES, { strict }));
    expect(codes.map((code) => code.call())).toEqual([1, 1]);
    memories[0][DATA_BYTES] = 2;
    expect(codes.map((code) => code.call())).toEqual([2, 1]);
  });
});

describe("strict mode", () => {
  it.each([
    ["A store into code", STORE, CODE, CODE],
    ["An access below SP", LOAD, STACK_TOP - 4, STACK_TOP - 4],
    ["r4 is not restored", [0x2400, RETURN], 0, 0], // movs r4,#0
    ["r11 is not restored", [0x4683, RETURN], 9, 9], // mov r11,r0
    ["SP is not restored", [0xb082, RETURN], 0, STACK_TOP - 8], // sub sp,#8
  ])("alone reports: %s", (reason, halfwords, argument, address) => {
    const args = [argument, (RETURN << 16) | halfwords[0]];
    expect(faultOf(load(halfwords, { strict: true }), ...args)?.slice(0, 2)).toEqual([
      reason,
      address,
    ]);
    expect(faultOf(load(halfwords), ...args)).toBeUndefined();
  });

  it("reports the deepest stack", () => {
    // push {r4,lr}; sub sp,#16; add sp,#16; pop {r4,pc}
    const code = load([0xb510, 0xb084, 0xb004, 0xbd10], { strict: true });
    code.call();
    expect(code.deepestStack).toBe(24);
  });
});

describe("fast mode", () => {
  it("compiles code that lies before the entry", () => {
    // adds r0,#1; bx lr; entry: b back
    const code = new ThumbFunction(bufferWith([0x3001, RETURN, 0xe7fc]), DATA_BYTES + 4);
    expect([code.call(1), code.steps]).toEqual([2, 0]);
  });

  it.each([
    ["add r0,pc", 0x4478],
    ["adr r0", 0xa001],
    ["lsrs r0,r0,#32", 0x0800],
    ["asrs r0,r0,#32", 0x1000],
    ["lsls r0,r1", 0x4088],
    ["lsrs r0,r1", 0x40c8],
    ["asrs r0,r1", 0x4108],
    ["rors r0,r1", 0x41c8],
    ["rev r0,r0", 0xba00],
    ["rev16 r0,r0", 0xba40],
    ["revsh r0,r0", 0xbac0],
    ["nop", 0xbf00],
  ])("compiles %s, to rp2040js's result and carry", (_, op) => {
    // movs r2,#0; adcs r0,r2
    const [fast, strict] = [false, true].map((strict) =>
      load([op, 0x2200, 0x4150, RETURN], { strict }),
    );
    for (const value of [0x8123f567, 0x71234568])
      for (const by of [0, 1, 31, 32, 33, 255, 256]) {
        const expected = [strict.call(value, by), strict.cycles, 0];
        expect([fast.call(value, by), fast.cycles, fast.steps]).toEqual(expected);
      }
  });
});

it.each([0x20000002, 0x1000, 0x2003fff0])("refuses the load address %d", (loadAddress) => {
  expect(() => load(ACCUMULATE, { loadAddress })).toThrow("cannot be loaded");
});
