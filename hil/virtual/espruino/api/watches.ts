/** `setWatch` and `clearWatch`, after jswrap_io.c. */
import { WEIGHTS } from "../cpu/costs.ts";
import type { Globals } from "../cpu/realm.ts";
import type { Interpreter } from "../interpreter.ts";
import { pinName } from "./pins.ts";

/** Unless told otherwise, a watch on a button sees only presses, and debounces them. */
const BUTTON = { edge: 1, debounce: 25 };
const EDGES = new Map<unknown, number>(Object.entries({ rising: 1, falling: -1, both: 0 }));

function edgeOf(given: unknown): number {
  const numeric = typeof given === "number" || typeof given === "boolean";
  const edge = numeric ? Math.sign(Number(given) | 0) : EDGES.get(given);
  if (edge !== undefined) return edge;
  throw new TypeError("'edge' in setWatch should be 1, -1, 0, 'rising', 'falling' or 'both'");
}

export function watchFunctions(interpreter: Interpreter, globals: Globals): object {
  const { chip, cpu, gpio, watches } = interpreter;
  return {
    setWatch(callback: unknown, given: unknown, settings?: unknown): number {
      const pin = pinName(interpreter, given);
      const object = globals[pin];
      const options: Record<string, unknown> =
        typeof settings === "object" ? { ...settings } : { repeat: settings };
      const lacking = ["irq", "data"].find((option) => options[option]);
      if (lacking) throw new Error(`setWatch: a virtual board lacks the option "${lacking}"`);
      const usual = pin === gpio.header.find("BTN1") ? BUTTON : { edge: 0, debounce: 0 };
      const edge = edgeOf(options.edge ?? usual.edge);
      if (typeof callback !== "function" && typeof callback !== "string")
        throw new Error("Function or String not supplied!");
      const debounceMs = Math.max(Number(options.debounce ?? usual.debounce) || 0, 0) / chip.rate;

      function fire(state: boolean, at: number, lastAt: number | undefined): void {
        const lastTime = lastAt === undefined ? undefined : chip.secondsAt(lastAt);
        const event = { state, lastTime, time: chip.secondsAt(at), pin: object };
        cpu.charge(WEIGHTS.callback);
        interpreter.run(callback, undefined, [Object.assign(new globals.Object(), event)]);
      }
      return watches.add({ pin, repeat: !!options.repeat, edge, debounceMs, fire }, gpio.read(pin));
    },
    clearWatch(...ids: unknown[]): void {
      if (ids.length === 0) watches.clear();
      else if (ids[0] === undefined)
        throw new Error("clearWatch(undefined) not allowed. Use clearWatch() instead");
      else if (!watches.remove(Number(ids[0]))) throw new Error(`Unknown Watch ${ids[0]}`);
    },
  };
}
