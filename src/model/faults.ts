/**
 * Every fault, as data. Scenarios, a simulation's changes and the live page all speak of these, and a
 * rig and a simulated network each carry out those that they can. Boards go by name, because removing
 * a node renumbers those after it.
 */
import { z } from "zod";
import { DURATION_HINT, parseDuration } from "../duration.ts";

/** A role stands for boards or wires that are chosen when the fault's time comes. */
export const BOARD_ROLES = [
  "leader",
  "follower",
  "leaf",
  "chain",
  "half",
  "random",
  "all",
] as const;
export const WIRE_ROLES = ["spare", "random", "all"] as const;
export type BoardRole = (typeof BOARD_ROLES)[number];

export const whole = (least: number, most: number) =>
  z
    .int({ error: `give a whole number from ${least} to ${most}` })
    .min(least)
    .max(most);

/** A time in the link's periods, such as `40T`, means the same on a fast rig and a slow one. */
const PERIODS = /^\d{1,5} ?T$/;
const SPAN_HINT = `give ${DURATION_HINT}, or link periods, such as 40T`;

/** A time with its unit, or a count of periods. `most` is how the error words the limit. */
export const spanUpTo = (mostMs: number, most = `${mostMs}ms`) =>
  z
    .string({ error: SPAN_HINT })
    .refine((text) => PERIODS.test(text) || parseDuration(text) !== undefined, SPAN_HINT)
    .refine((text) => (parseDuration(text) ?? 0) <= mostMs, `give at most ${most}`)
    .meta({ pattern: "^(\\d+(\\.\\d+)? ?(ms|s|m|min|h)|\\d{1,5} ?T)$" });

export const boardName = z.union([z.string().min(1), z.number()], { error: "give a board's name" });
export const boardChoice = z.union([z.enum(BOARD_ROLES), boardName, z.array(boardName).min(1)], {
  error: `give a board's name, a list of names, or one of ${BOARD_ROLES.join(", ")}`,
});
const pair = z.tuple([boardName, boardName]);
const wireChoice = z.union([z.enum(WIRE_ROLES), pair, z.array(pair).min(1)], {
  error: `give two boards, such as [a, b], a list of such pairs, or one of ${WIRE_ROLES.join(", ")}`,
});
const rate = z
  .string({ error: "give a whole percentage with its sign, from 0% to 100%" })
  .regex(/^(100|\d\d?) ?%$/);
const seedText = z.union([z.string(), z.number()], { error: "give a number or a word" });
/** Fixes whatever the fault draws at random, so that it does the same wherever it stands. */
export const seed = seedText.optional();

const fault = <const Name extends string, Shape extends z.ZodRawShape>(kind: Name, shape: Shape) =>
  z.strictObject({ fault: z.literal(kind), ...shape });

/**
 * The faults that a scenario may name.
 *
 * @param memory the fields of a node that `set-state` may write
 * @param limits how many words `flip` may choose from, and the longest that a board or frame is held up
 */
export function faultSchemaFor<Memory extends z.ZodRawShape>(
  memory: Memory,
  limits: { readonly words: number; readonly pauseMs: number },
) {
  const [board, wire, pause] = [boardChoice, wireChoice, spanUpTo(limits.pauseMs)];
  return z.discriminatedUnion("fault", [
    fault("set-state", { board, ...memory, seed }),
    fault("flip", {
      board,
      word: z
        .union([z.enum(["node", "random"]), whole(0, limits.words - 1)], {
          error: "give node, random, or a register's number",
        })
        .optional(),
      bit: whole(0, 31).optional(),
      seed,
    }),
    fault("corrupt", { board, seed }),
    fault("no-leader", { seed }),
    fault("many-leaders", { count: whole(2, 1e6).optional(), seed }),
    fault("pointer-cycle", { seed }),
    fault("unbalanced-ring", { seed }),
    fault("same-coins", { value: whole(0, 2 ** 32 - 1).optional() }),
    fault("reboot", { board, seed }),
    fault("power-off", { board }),
    fault("power-on", { board }),
    fault("freeze", { board }),
    fault("thaw", { board }),
    fault("slow", { board, by: pause.optional() }),
    fault("cut", { wire }),
    fault("cut-one-way", { wire }),
    fault("heal", { wire: wire.optional() }),
    fault("partition", { board: board.optional() }),
    fault("loss", { wire, rate }),
    fault("bit-flips", { wire, rate }),
    fault("duplicates", { wire, rate }),
    fault("noise", { wire, rate }),
    fault("delay", { wire, by: pause.optional() }),
    fault("set-input", { board, value: whole(-(2 ** 31), 2 ** 31 - 1) }),
  ]);
}

/** A change to the graph itself. Unlike a cut or a loss of power, it leaves nothing to restore. */
export type GraphFault =
  | { readonly fault: "add-node" | "remove-node"; readonly board: string }
  | { readonly fault: "add-edge" | "remove-edge"; readonly wire: NamePair };

/** What only a person at the live page asks for. */
export type PageFault =
  /** Undoes every lasting fault. */
  | { readonly fault: "restore" }
  /** A pair of boards stands for all the wires between them. `only` is the number of one of these. */
  | { readonly fault: "cut" | "heal"; readonly wire: NamePair; readonly only: number };

export type Fault =
  z.infer<ReturnType<typeof faultSchemaFor<Record<never, never>>>> | GraphFault | PageFault;
export type FaultKind = Fault["fault"];
export type BoardChoice = z.infer<typeof boardChoice>;
export type WireChoice = z.infer<typeof wireChoice>;
export type NamePair = [from: string, to: string];

/** The boards of a fault whose roles have been resolved. */
export function boardsNamedBy(fault: Fault): string[] {
  return "board" in fault ? [fault.board ?? []].flat().map(String) : [];
}

/** The wires of a fault whose roles have been resolved. */
export function pairsNamedBy(fault: Fault): NamePair[] {
  return "wire" in fault && typeof fault.wire === "object" ? pairsIn(fault.wire) : [];
}

export function pairsIn(choice: Exclude<WireChoice, string>): NamePair[] {
  const pairs = (Array.isArray(choice[0]) ? choice : [choice]) as z.infer<typeof pair>[];
  return pairs.map(([from, to]) => [String(from), String(to)]);
}
