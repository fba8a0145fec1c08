/** An app that has been checked, and the shapes of its payloads. */
import { z } from "zod";
import { InputError } from "../errors.ts";
import { printable } from "../text.ts";
import type { App, Board, Payload } from "./app.ts";

export const MAX_PAYLOAD = 4;

export interface Form {
  /** 0 where the app has no such payload. */
  readonly words: number;
  /** Whether it is a list, even of one. */
  readonly list: boolean;
}

export const SERVICES = ["messages", "setting", "logs", "settled"] as const;
export type Service = (typeof SERVICES)[number];

export interface Shape {
  readonly down: Form;
  readonly up: Form;
  readonly state: Form;
  /** Whether each child is sent its own `down`. */
  readonly inherits: boolean;
  /** 0 without synchronous steps. */
  readonly restartEvery: number;
  /** What else the app needs of the firmware. A build has no code for the rest. */
  readonly uses?: readonly Service[];
}

export interface AppProgram {
  readonly name: string;
  /** A checksum of its code, by which boards and traces name it. */
  readonly id: number;
  readonly app: App;
  readonly shape: Shape;
  /** A thrown value, with its place in the source. */
  describeError(thrown: unknown): string;
}

const NONE: Form = { words: 0, list: false };
const NUMBER: Form = { words: 1, list: false };

const func = z.custom((value) => typeof value === "function", "must be a function");
const appSchema = z.strictObject({
  wave: z
    .strictObject({ down: func.optional(), up: func, fold: func, inherit: func.optional() })
    .refine((wave) => wave.down || !wave.inherit, "`inherit` needs `down`")
    .optional(),
  sync: z
    .strictObject({ restartEvery: z.int().min(2).max(32767), init: func, step: func })
    .optional(),
  output: func.optional(),
  led: func.optional(),
  setup: func.optional(),
  input: func.optional(),
  onRoot: func.optional(),
  onWave: func.optional(),
  onMessage: func.optional(),
  onSetting: func.optional(),
});

const TRIAL_BOARDS: readonly Board[] = [
  { isRoot: true, depth: 0, parentPort: -1, input: 0 },
  { isRoot: false, depth: 1, parentPort: 0, input: 1 },
  { isRoot: false, depth: 2, parentPort: 1, input: 101 },
];

/** What a function gives on each trial board. A throw is left for the run to report. */
function trials(compute: (board: Board, index: number) => Payload): Payload[] {
  return TRIAL_BOARDS.flatMap((board, index) => {
    try {
      return [compute(board, index)];
    } catch {
      return [];
    }
  });
}

/** @param results what each of the functions that make one payload gave */
function formOf(results: Record<string, readonly unknown[]>): Form {
  let form: Form | undefined;
  for (const [name, values] of Object.entries(results)) {
    for (const value of values) {
      const numbers: unknown[] = Array.isArray(value) ? value : [value];
      const gave = `${name} gave ${printable(String(JSON.stringify(value)).slice(0, 60))}`;
      if (numbers.length < 1 || numbers.length > MAX_PAYLOAD || !numbers.every(Number.isInteger)) {
        throw new InputError(
          `${gave}. A payload is a whole number, or a list of 1 to ${MAX_PAYLOAD}. Scale fractions up, and divide in \`output\`.`,
        );
      }
      form ??= { words: numbers.length, list: Array.isArray(value) };
      if (form.words !== numbers.length || form.list !== Array.isArray(value))
        throw new InputError(`${gave}, but must keep to ${describeForm(form)}.`);
    }
  }
  return form ?? NUMBER;
}

export function describeForm({ words, list }: Form): string {
  return list ? `a list of ${words}` : "a number";
}

/** Finds the payloads' shapes by calling the app's pure functions on a few boards. */
function shapeOf({ wave, sync }: App): Shape {
  const { down, inherit } = wave ?? {};
  const downs = down ? trials(down) : [];
  const ups = wave ? trials((board) => wave.up(board, downs[0])) : [];
  const states = sync ? trials(sync.init) : [];
  const given = (payloads: Payload[], compute: Parameters<typeof trials>[0]): Payload[] =>
    payloads.length === TRIAL_BOARDS.length ? trials(compute) : [];
  return {
    down: down
      ? formOf({
          "wave.down": downs,
          "wave.inherit": inherit ? given(ups, (_, index) => inherit(downs[0], ups[index])) : [],
        })
      : NONE,
    up: wave
      ? formOf({ "wave.up": ups, "wave.fold": given(ups, (_, i) => wave.fold(ups[0], ups[i])) })
      : NONE,
    state: sync
      ? formOf({
          "sync.init": states,
          "sync.step": given(states, (board, i) => sync.step(states[i], states.slice(1), board)),
        })
      : NONE,
    inherits: inherit !== undefined,
    restartEvery: sync?.restartEvery ?? 0,
  };
}

/** @throws InputError if `exported` is no app, or a payload is too large */
export function checkedApp(exported: unknown): { app: App; shape: Shape } {
  if (typeof exported !== "object" || exported === null)
    throw new InputError("it exports no app. End it with `export default defineApp({ ... })`.");
  const issue = appSchema.safeParse(exported).error?.issues[0];
  if (issue)
    throw new InputError(printable(`${issue.path.join(".") || "the app"}: ${issue.message}.`));
  return { app: exported, shape: shapeOf(exported) };
}

/**
 * The waves that a root must complete, once the election is stable, before every output is right. The
 * first may be left over, the second may meet stale children, the third folds rightly, the fourth
 * hands the result down, and one is spare. Steps need a clean restart and then a whole run. `settled`
 * needs two more: one spreads a new epoch, and the next finds it on every neighbour.
 */
export function wavesToSettle(app: {
  readonly restartEvery: number;
  readonly uses?: readonly string[];
}): number {
  return 5 + 2 * app.restartEvery + (app.uses?.includes("settled") ? 2 : 0);
}
