/**
 * Thumb's common instructions as JavaScript, with rp2040js's cycle counts. The registers are `r0` to
 * `r14`. `nz` is the last result that set the N and Z flags, and `c` and `v` are 0 or 1.
 */
import { LEAVE, type MemoryMap, one, several } from "./access.ts";

export interface Instruction {
  /** Statements. `LEAVE` gives the instruction back to rp2040js, and must come before any effect. */
  readonly code: string;
  readonly cycles: number;
  /** Where it always goes, which is an expression if that is known only at run time. */
  readonly jump?: number | string;
  /** For a call, where the callee should come back to. */
  readonly returnsTo?: number;
  /** A branch that costs one more cycle if it is taken. */
  readonly branch?: { readonly when: string; readonly to: number };
}

/** Reads code, and gives undefined outside it. */
export type Halfwords = (address: number) => number | undefined;

export const [SP, LR, PC] = [13, 14, 15];
const NOP = 0xbf00;

const signed = (value: number, bits: number): number => (value << (32 - bits)) >> (32 - bits);
const plain = (code: string, cycles = 1): Instruction => ({ code, cycles });
const logic = (to: string, value: string): Instruction => plain(`nz=${to}=${value};`);

/** Subtraction is the addition of the complement, with a carry. */
function sum(to: string, left: string, right: string, carry: string): Instruction {
  const flags = "c=((a&b)|((a|b)&~nz))>>>31;v=((a^nz)&(b^nz))>>>31;";
  return plain(`a=${left};b=${right};nz=${to}=(a+b+${carry})|0;${flags}`);
}

const add = (to: string, left: string, right: string): Instruction => sum(to, left, right, "0");
const subtract = (to: string, left: string, right: string): Instruction =>
  sum(to, left, `~${right}`, "1");

/** By 1 to 31 places. */
function shift(kind: number, to: string, from: string, by: string): string {
  const lastOut = kind === 0 ? `32-${by}` : `${by}-1`;
  return `c=(${from}>>>(${lastOut}))&1;nz=${to}=(${from}${["<<", ">>>", ">>"][kind]}${by})|0;`;
}

/** By 32 places or more. */
function shiftAllOut(kind: number, to: string, from: string, by: string): string {
  if (kind === 2) return `c=${from}>>>31;nz=${to}=${from}>>31;`;
  return `c=${by}>32?0:${from}${kind === 0 ? "&1" : ">>>31"};nz=${to}=0;`;
}

function listed(mask: number): string[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => (mask >> bit) & 1).map((bit) => `r${bit}`);
}

/** An address from 0xf0000000 up returns from an exception, and an even one is a fault. */
const unlessSpecialTarget = (value: string): string =>
  `if(${value}>>>28===15||!(${value}&1))${LEAVE}`;

function arithmetic(op: number, d: string, m: string): Instruction | undefined {
  const shifted = (kind: number): Instruction =>
    plain(
      `b=${m}&255;if(b>31){${shiftAllOut(kind, d, d, "b")}}else if(b){${shift(kind, d, d, "b")}}else nz=${d};`,
    );
  return [
    logic(d, `${d}&${m}`),
    logic(d, `${d}^${m}`),
    shifted(0),
    shifted(1),
    shifted(2),
    sum(d, d, m, "c"),
    sum(d, d, `~${m}`, "c"),
    plain(`b=${m}&255;nz=${d}=(${d}>>>b)|(${d}<<-b);if(b)c=nz>>>31;`),
    logic("nz", `${d}&${m}`),
    subtract(d, "0", m),
    subtract("nz", d, m),
    add("nz", d, m),
    logic(d, `${d}|${m}`),
    logic(d, `Math.imul(${d},${m})`),
    logic(d, `${d}&~${m}`),
    logic(d, `~${m}`),
  ][(op >> 6) & 15];
}

/** ADD, CMP, MOV, BX and BLX, which reach all sixteen registers. */
function highRegisters(op: number, pc: number): Instruction | undefined {
  const [to, from] = [(op & 7) | ((op >> 4) & 8), (op >> 3) & 15];
  const [d, m, kind] = [`r${to}`, from === PC ? String(pc + 4) : `r${from}`, (op >> 8) & 3];
  if (from === PC && kind % 2 === 1) return undefined;
  if (kind === 3) {
    if (op & 7) return undefined;
    const call = op & 0x80 ? `r${LR}=${(pc + 2) | 1};` : "";
    return { code: `${unlessSpecialTarget(m)}b=${m};${call}`, cycles: 2, jump: "b&~1" };
  }
  if (to === PC) {
    const jump = `(${kind === 0 ? pc + 4 : 0}+${m})&~1`;
    return kind === 1 ? undefined : { code: "", cycles: 2, jump };
  }
  if (kind === 1) return subtract("nz", d, m);
  return plain(`${d}=(${kind === 0 ? `${d}+${m}` : m})${to === SP ? "&~3" : "|0"};`);
}

/** The stack, and extending or reversing bytes. */
function miscellaneous(op: number, d: string, m: string, map: MemoryMap): Instruction | undefined {
  const registers = listed(op);
  const [withLink, sp] = [(op & 0x100) !== 0, `r${SP}`];
  const bytes = 4 * (registers.length + Number(withLink));
  const cycles = 1 + registers.length;
  switch ((op >> 8) & 15) {
    case 0:
      return plain(`${sp}=(${sp}${op & 0x80 ? "-" : "+"}${4 * (op & 127)})|0;`);
    case 2:
      return plain(`${d}=${m}${["<<16>>16", "<<24>>24", "&65535", "&255"][(op >> 6) & 3]};`);
    case 4:
    case 5: {
      const all = withLink ? [...registers, `r${LR}`] : registers;
      return plain(
        `${several(map, false, all, `${sp}-${bytes}`)}${sp}=(${sp}-${bytes})|0;`,
        cycles,
      );
    }
    case 10: {
      const swapped = `((${m}>>>8)&0xff00ff)|((${m}<<8)&~0xff00ff)`;
      const result = ["(b>>>16)|(b<<16)", "b", undefined, "b<<16>>16"][(op >> 6) & 3];
      return result ? plain(`b=${swapped};${d}=${result};`) : undefined;
    }
    case 15:
      return op === NOP ? plain("") : undefined;
    case 12:
      return plain(`${several(map, true, registers, sp)}${sp}=(${sp}+${bytes})|0;`, cycles);
    case 13: {
      const target = `${several(map, true, ["b"], `${sp}+${bytes - 4}`)}${unlessSpecialTarget("b")}`;
      const code = `${target}${several(map, true, registers, sp)}${sp}=(${sp}+${bytes})|0;`;
      return { code, cycles: cycles + 2, jump: "b&~1" };
    }
    default:
      return undefined;
  }
}

/** By the top three bits of a condition. Its lowest bit negates it. */
const CONDITIONS = [
  "nz===0",
  "c===1",
  "nz<0",
  "v===1",
  "c===1&&nz!==0",
  "nz>>>31===v",
  "nz>>>31===v&&nz!==0",
];

/** Undefined for an instruction that is left to rp2040js. */
export function decode(pc: number, read: Halfwords, map: MemoryMap): Instruction | undefined {
  const op = read(pc);
  if (op === undefined) return undefined;
  const [d, m, n, high] = [0, 3, 6, 8].map((bit) => `r${(op >> bit) & 7}`);
  const [five, eight] = [(op >> 6) & 31, op & 255];
  const loads = (op & 0x800) !== 0;
  const move = (register: string, address: string, size: number): Instruction =>
    plain(one(map, loads, register, address, size), 2);
  const fromPc = ((pc + 4) & ~3) + 4 * eight;
  switch (op >> 11) {
    case 0:
    case 1:
    case 2:
      if (five > 0) return plain(shift(op >> 11, d, m, String(five)));
      return op >> 11 === 0 ? logic(d, m) : plain(shiftAllOut(op >> 11, d, m, "32"));
    case 3:
      return (op & 0x200 ? subtract : add)(d, m, op & 0x400 ? String(five & 7) : n);
    case 4:
      return logic(high, String(eight));
    case 5:
      return subtract("nz", high, String(eight));
    case 6:
      return add(high, high, String(eight));
    case 7:
      return subtract(high, high, String(eight));
    case 8:
      return op & 0x400 ? highRegisters(op, pc) : arithmetic(op, d, m);
    case 9: {
      const [low, top] = [read(fromPc), read(fromPc + 2)];
      if (low === undefined || top === undefined) return undefined;
      return plain(`${high}=${low | (top << 16)};`, 2);
    }
    case 10:
    case 11: {
      const kind = (op >> 9) & 7;
      const size = [4, 2, 1, 1, 4, 2, 1, 2][kind];
      return plain(one(map, kind >= 3, d, `${m}+${n}`, size, kind % 4 === 3), 2);
    }
    case 12:
    case 13:
      return move(d, `${m}+${4 * five}`, 4);
    case 14:
    case 15:
      return move(d, `${m}+${five}`, 1);
    case 16:
    case 17:
      return move(d, `${m}+${2 * five}`, 2);
    case 18:
    case 19:
      return move(high, `r${SP}+${4 * eight}`, 4);
    case 20:
      return plain(`${high}=${fromPc};`);
    case 21:
      return plain(`${high}=(r${SP}+${4 * eight})|0;`);
    case 22:
    case 23:
      return miscellaneous(op, d, m, map);
    case 24:
    case 25: {
      const registers = listed(op);
      const onward = registers.includes(high) ? "" : `${high}=(${high}+${4 * registers.length})|0;`;
      return plain(several(map, loads, registers, high) + onward, 1 + registers.length);
    }
    case 26:
    case 27: {
      const condition = CONDITIONS[(op >> 9) & 7];
      if (!condition) return undefined;
      const when = op & 0x100 ? `!(${condition})` : condition;
      return { code: "", cycles: 1, branch: { when, to: pc + 4 + 2 * signed(op, 8) } };
    }
    case 28:
      return { code: "", cycles: 2, jump: pc + 4 + 2 * signed(op, 11) };
    case 30: {
      // A BL of up to 4 MB.
      const second = read(pc + 2) ?? 0;
      if (second >> 11 !== 31) return undefined;
      const jump = pc + 4 + ((signed(op, 11) << 12) | ((second & 2047) << 1));
      return { code: `r${LR}=${(pc + 4) | 1};`, cycles: 3, jump, returnsTo: pc + 4 };
    }
    default:
      return undefined;
  }
}
