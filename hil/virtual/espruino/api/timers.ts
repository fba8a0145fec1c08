import { EXTRA_PASSES } from "../cpu/costs.ts";
import type { Interpreter } from "../interpreter.ts";

const MIN_INTERVAL_MS = 0.1;

export function timerFunctions({ timers, chip, cpu }: Interpreter): object {
  const duration = (ms: unknown) => Math.max(Number(ms) || 0, MIN_INTERVAL_MS) / chip.rate;

  function set(callback: unknown, ms: unknown, args: unknown[], repeats: boolean): number {
    if (typeof callback !== "function" && typeof callback !== "string") {
      throw new Error("Function or String not supplied!");
    }
    return timers.add(callback, args, cpu.now + duration(ms), repeats ? duration(ms) : 0);
  }

  function clear(name: string, ids: unknown[]): void {
    if (ids.length === 0) timers.clear();
    else if (ids[0] !== undefined) timers.remove(Number(ids[0]));
    else throw new Error(`${name}(undefined) not allowed. Use ${name}() instead`);
  }

  return {
    setTimeout: (code: unknown, ms: unknown, ...args: unknown[]) => set(code, ms, args, false),
    setInterval: (code: unknown, ms: unknown, ...args: unknown[]) => set(code, ms, args, true),
    clearTimeout: (...ids: unknown[]) => clear("clearTimeout", ids),
    clearInterval: (...ids: unknown[]) => clear("clearInterval", ids),
    changeInterval(id: unknown, ms: unknown): void {
      cpu.charge(EXTRA_PASSES.changeInterval);
      timers.change(Number(id), cpu.now, duration(ms));
    },
    getTime(): number {
      cpu.charge(EXTRA_PASSES.getTime);
      return chip.seconds;
    },
  };
}
