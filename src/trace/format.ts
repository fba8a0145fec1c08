/** A trace: a header, then events. Times are milliseconds on the host's clock, and only approximate. */
import { z } from "zod";
import { appStateSchema, appViewSchema } from "../apps/state.ts";
import { MAX_HEIGHT, type Node, SELF, STATES, type State, type View } from "../protocol/node.ts";
import { formatNode } from "../protocol/notation.ts";

export const TRACE_FORMAT = "slopenet-trace";
export const TRACE_VERSION = 1;

function notation<T extends Node | View>(
  pointers: string,
  pointerOf: (text: string) => T["pointer"],
): z.ZodType<T, string> {
  const pattern = new RegExp(`^(${STATES.join("|")}),[012],(open|closed),(${pointers}),\\d{1,5}$`);
  return z.codec(
    z.string().regex(pattern),
    z.custom<T>((x) => (x as T).height <= MAX_HEIGHT),
    {
      encode: formatNode,
      decode(text) {
        const [state, slope, control, pointer, height] = text.split(",");
        return {
          state: state as State,
          slope: Number(slope),
          closed: control === "closed",
          pointer: pointerOf(pointer),
          height: Number(height),
        } as T;
      },
    },
  );
}

const node = notation<Node>("self|\\d{1,3}", (text) => (text === "self" ? SELF : Number(text)));
const view = notation<View>("self|me|other", (text) => text as View["pointer"]);
const index = z.int().nonnegative();
const coin = z.literal([0, 1]);
const t = z.number();

/** By port: null where there is no edge. `stamp` is the low byte of the neighbour's `count` for that view. */
const read = z.array(z.object({ view, stamp: index, app: appViewSchema.optional() }).nullable());

/** What a board records when its node is written. `count` rises by one, unless a fault wrote it too. */
const written = { t, board: index, count: z.int(), after: node, app: appStateSchema.optional() };

export const eventSchema = z.discriminatedUnion("type", [
  /** An activation. `rewired` lists the ports that came or went since the board's last record. */
  z.object({
    type: z.literal("step"),
    ...written,
    before: node,
    read,
    coin,
    rewired: z.array(index),
  }),
  /** The end of listening, with what was heard. */
  z.object({ type: z.literal("join"), ...written, read }),
  /** The host changed the board's memory. */
  z.object({ type: z.literal("write"), ...written }),
  z.object({ type: z.literal("boot"), t, board: index }),
  /** The host did something to these boards or their wires. `delayMs` is the longest delay then on any wire. */
  z.object({
    type: z.literal("fault"),
    t,
    boards: z.array(index),
    text: z.string(),
    delayMs: index,
  }),
  /** Lockstep: the host chose this board and coin for the next step. */
  z.object({ type: z.literal("order"), t, board: index, coin }),
  /** Records are missing. */
  z.object({ type: z.literal("gap"), t, reason: z.string() }),
  /** Every record made before this time has been given. */
  z.object({ type: z.literal("sync"), t }),
  z.object({ type: z.literal("end"), t }),
]);

export const headerSchema = z
  .object({
    format: z.literal(TRACE_FORMAT),
    version: z.literal(TRACE_VERSION),
    backend: z.string(),
    seed: z.string(),
    /** The link's T. */
    periodMs: z.number().positive(),
    boards: z.array(z.object({ name: z.string(), type: z.string(), ports: index.max(15) })).min(1),
    /** The app that the boards run. A trace holds none of its code. */
    app: z.object({ name: z.string(), id: z.number() }).optional(),
    /** Board, port, board, port. */
    wires: z.array(z.tuple([index, index, index, index])),
  })
  .refine(
    ({ boards, wires }) =>
      wires.every(([a, p, b, q]) => p < boards[a]?.ports && q < boards[b]?.ports),
    "a wire names a port that no board has",
  );

export type TraceHeader = z.infer<typeof headerSchema>;
export type TraceEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends TraceEvent["type"]> = Extract<TraceEvent, { type: Type }>;
export type Reading = z.infer<typeof read>;

/** The events that a board's own history is made of. */
export type BoardEvent = EventOf<"step" | "join" | "write" | "boot">;

/** Whether an event names only boards and ports that the header has. */
export function fitsHeader(event: TraceEvent, { boards }: TraceHeader): boolean {
  if (event.type === "fault") return event.boards.every((board) => board < boards.length);
  if (!("board" in event)) return true;
  const ports = boards[event.board]?.ports;
  if (ports === undefined || ("read" in event && event.read.length !== ports)) return false;
  return event.type !== "step" || event.rewired.every((port) => port < ports);
}
