/** `E.nativeCall`, after jswrap_espruino.c and jsnative.c. */
import { HardFault, ThumbFunction } from "../../thumb/function.ts";
import { cyclesPerPass, EXTRA_PASSES, FLAT_STRING_CHARACTERS } from "../cpu/costs.ts";
import type { Callable } from "../cpu/realm.ts";
import type { Interpreter } from "../interpreter.ts";
import { toBytes } from "./bytes.ts";

const REMEMBERED_BUFFERS = 8;
/** Espruino has room for four arguments. */
const SIGNATURE = /^(int|bool|void)\(((?:int|bool)(?:,(?:int|bool)){0,3})?\)$/;

/**
 * On Espruino, `E.toString` of a whole byte array is the very string that holds its bytes. V8's strings
 * cannot change, so this remembers which arrays the latest long ones came from.
 */
export class Backings {
  private latest: { readonly text: string; readonly buffer: ArrayBufferLike }[] = [];

  /** Undefined unless `data` is one such array. */
  textOf(data: readonly unknown[]): string | undefined {
    const [array] = data;
    if (data.length !== 1 || !ArrayBuffer.isView(array)) return undefined;
    const { buffer, length } = array as Uint8Array;
    if (length <= FLAT_STRING_CHARACTERS || length !== buffer.byteLength) return undefined;
    const text = toBytes(array);
    const others = this.latest.filter((each) => each.buffer !== buffer);
    this.latest = [{ text, buffer }, ...others].slice(0, REMEMBERED_BUFFERS);
    return text;
  }

  /** The bytes behind a string, or else a private copy. */
  memoryOf(text: unknown): Uint8Array {
    if (typeof text !== "string")
      throw new Error("E.nativeCall on a virtual board needs its code in a string");
    const backing = this.latest.find((each) => each.text === text);
    return backing ? new Uint8Array(backing.buffer) : new Uint8Array(Buffer.from(text, "latin1"));
  }
}

/** After `jsvGetInteger`. */
export function toInteger(value: unknown): number {
  if (typeof value === "number") return value | 0;
  if (typeof value === "string" || typeof value === "boolean") return Number(value) | 0;
  const list = (Array.isArray(value) || ArrayBuffer.isView(value) ? value : []) as unknown[];
  return list.length === 1 ? toInteger(list[0]) : 0;
}

const toBit = (value: unknown): number => (value ? 1 : 0);
const unused = (): number => 0;

export function nativeCall(
  { chip, cpu, profile }: Interpreter,
  offset: unknown,
  signature: unknown,
  memory: Uint8Array,
): Callable {
  if (profile.nativePeriodMs === undefined)
    throw new Error(`E.nativeCall: ${profile.id} does not run Thumb code`);
  const parts = SIGNATURE.exec(String(signature ?? "void()").replace(/\s*([(,)])\s*/g, "$1"));
  if (!parts) throw new Error(`E.nativeCall: a virtual board lacks the signature "${signature}"`);
  const [, returns, list] = parts;
  const types = list?.split(",") ?? [];
  const [first, second, third, fourth] = [0, 1, 2, 3].map((at) =>
    at >= types.length ? unused : types[at] === "int" ? toInteger : toBit,
  );
  const entry = toInteger(offset);
  const code = new ThumbFunction(memory, entry);
  const address = code.loadAddress + entry;
  const passesPerCycle = 1 / cyclesPerPass(profile);

  return (a, b, c, d) => {
    let result: number;
    try {
      if (!(entry & 1))
        throw new HardFault("An entry without the Thumb bit", address, address, code.loadAddress);
      result = code.call(first(a), second(b), third(c), fourth(d));
    } catch (thrown) {
      if (!(thrown instanceof HardFault)) throw thrown;
      chip.fault = thrown;
      return cpu.stop();
    }
    cpu.charge(EXTRA_PASSES.nativeCall + code.cycles * passesPerCycle);
    if (returns === "int") return result;
    return returns === "bool" ? (result & 255) !== 0 : undefined;
  };
}
