/** Version 1 of the rig file. Every value arrives as text. */
import { z } from "zod";
import { DURATION_HINT, parseDuration } from "../../src/duration.ts";
import { printable } from "../../src/text.ts";
import { tcpAddress } from "../backends/tcp.ts";
import { MAX_BOARDS } from "./from-graph.ts";
import { isTcp, type PowerControl } from "./hookup.ts";
import { PERIOD_HINT, parsePeriod } from "./kernels.ts";

const POWER_MS = 10_000;
const HOUR_MS = 3_600_000;

const text = z
  .string()
  .min(1, "is empty")
  .refine((value) => printable(value) === value, "has a control character");

const level = z.stringbool({ error: "must be true or false" });

const command = z
  .array(
    z.string().refine((word) => !word.includes("\0"), "has a control character"),
    "must be a list of a program and its arguments, such as [uhubctl, -a, on]. No shell is used",
  )
  .refine(([program]) => program, "names no program");

const deadline = z
  .string()
  .transform((value) => parseDuration(value) ?? 0)
  .refine((ms) => ms >= 1 && ms <= HOUR_MS, `must be ${DURATION_HINT}, and at most 1h`);

const power = z
  .preprocess(
    (value) => (typeof value === "string" && /^prompt$/i.test(value) ? null : value),
    z
      .strictObject(
        { on: command, off: command, within: deadline.optional() },
        {
          error: ({ code }) =>
            code === "invalid_type" ? 'must be prompt, or have commands "on" and "off"' : undefined,
        },
      )
      .nullable(),
  )
  .transform(
    (value): PowerControl =>
      value ? { on: value.on, off: value.off, withinMs: value.within ?? POWER_MS } : "prompt",
  );

const board = z.strictObject({
  name: text,
  type: text,
  port: text
    .refine(
      (port) => (isTcp(port) || port.includes("://") ? tcpAddress(port) : true),
      "must be a device path, COMn or tcp://host:port",
    )
    .optional(),
  serial: text.toLowerCase().optional(),
  socket: text.optional(),
  through: text.optional(),
  baud: z
    .string()
    .regex(/^[1-9]\d{2,6}$/, "must be a whole number such as 9600 or 115200")
    .transform(Number)
    .optional(),
  dtr: level.optional(),
  rts: level.optional(),
  power: power.optional(),
});

const WIRE_HINT = "must each have two ends, as in [a.Serial1, b.Serial2]";

export const rigSchema = z.strictObject({
  version: z.literal("1", "must be 1, the only version that this slopenet reads"),
  periodMs: z
    .string(`must be ${PERIOD_HINT}`)
    .refine((value) => parsePeriod(value) !== undefined, `must be ${PERIOD_HINT}`)
    .transform(parsePeriod)
    .optional(),
  boards: z
    .array(board)
    .min(1, "is empty")
    .max(MAX_BOARDS, `may have at most ${MAX_BOARDS} entries`),
  wires: z.preprocess(
    (value) => value || [],
    z.array(z.array(z.string(WIRE_HINT), WIRE_HINT).length(2, WIRE_HINT)),
  ),
});

export type RigData = z.infer<typeof rigSchema>;
