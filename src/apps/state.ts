/** What a node holds for its app, and what its neighbours see of it. Any values are a valid start. */
import { z } from "zod";
import { below, pick, type Random } from "../random.ts";
import type { Form, Shape } from "./program.ts";

/** Clean, carrying the broadcast down, or carrying the feedback up. */
export const PHASES = ["C", "B", "F"] as const;

const words = z.array(z.int32()).max(4).readonly();
const bit = z.literal([0, 1]);
const pair = z.tuple([words, words]).readonly();
export type Words = z.infer<typeof words>;

export const EPOCHS = 2 ** 27;

const evidence = z
  .object({
    /** Names a tree. Its root draws a new one whenever a wave reports a move. */
    epoch: z
      .int()
      .min(0)
      .max(EPOCHS - 1),
    settled: z.boolean(),
    /** With its last share or since, it or a node under it has moved, or has seen another epoch. */
    doubt: z.boolean(),
    /** Its place has changed since its last share. */
    moved: z.boolean(),
    /** Its last share told of a move, its own or one under it. */
    reported: z.boolean(),
    /** It is a root that has only just started, so its neighbours may not have spoken yet. */
    waking: z.boolean(),
  })
  .readonly();
export type Evidence = z.infer<typeof evidence>;

const shown = {
  phase: z.enum(PHASES),
  /** Flips with each wave, and says which bank that wave writes. */
  parity: bit,
  /** Whether the wave restarts the synchronous steps. */
  restart: z.boolean(),
  banks: pair,
  /** Only in an app that mentions `settled`. */
  evidence: evidence.optional(),
};

export const appStateSchema = z
  .object({
    ...shown,
    /** A port, or -1. */
    parent: z.int(),
    /** At a root: waves since the restart. */
    clock: z.int(),
    input: z.int32(),
    down: words,
    up: words,
    result: words,
    /** The synchronous state at the last restart. */
    kept: words,
    /** By port, where each child is sent its own `down`. */
    handed: z.array(words).readonly(),
    /** With `evidence`: where it stood at its last step. */
    place: z.int32().optional(),
  })
  .readonly();

export const appViewSchema = z
  .object({
    ...shown,
    /** Whether the reader is this node's parent. */
    child: z.boolean(),
    down: words,
    /** A child's `up`, and anyone else's `result`. */
    fold: words,
  })
  .readonly();

export type AppState = z.infer<typeof appStateSchema>;
export type AppView = z.infer<typeof appViewSchema>;

/** How `state` looks to the neighbour on its port `port`. */
export function appViewOf(state: AppState, port: number): AppView {
  const { phase, parity, restart, banks, evidence } = state;
  const child = state.parent === port;
  const down = state.handed[port] ?? state.down;
  const fold = child ? state.up : state.result;
  return { phase, parity, restart, banks, child, down, fold, ...(evidence && { evidence }) };
}

function filled(shape: Shape, ports: number, word: () => number): AppState {
  const payload = (form: Form): Words => Array.from({ length: form.words }, word);
  const flag = (): boolean => word() < 0;
  return {
    phase: "C",
    parity: 0,
    restart: false,
    banks: [payload(shape.state), payload(shape.state)],
    parent: -1,
    clock: 0,
    input: word(),
    down: payload(shape.down),
    up: payload(shape.up),
    result: payload(shape.up),
    kept: payload(shape.state),
    handed: Array.from({ length: shape.inherits ? ports : 0 }, () => payload(shape.down)),
    ...(shape.uses?.includes("settled") && {
      place: word(),
      evidence: {
        epoch: word() >>> 5,
        settled: flag(),
        doubt: flag(),
        moved: flag(),
        reported: flag(),
        waking: flag(),
      },
    }),
  };
}

/** As at power-up. */
export function blankState(shape: Shape, ports: number): AppState {
  return filled(shape, ports, () => 0);
}

export function corruptState(shape: Shape, ports: number, random: Random): AppState {
  return {
    ...filled(shape, ports, () => below(random, 2 ** 32) | 0),
    phase: pick(random, PHASES),
    parity: pick<0 | 1>(random, [0, 1]),
    restart: random() < 0.5,
    parent: below(random, ports + 2) - 1,
    clock: below(random, 2 ** 15),
  };
}
