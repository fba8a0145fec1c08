import { z } from "zod";
import { Operation } from "../../firmware/format/relay.ts";
import type { Kernel } from "../../firmware/format/settings.ts";
import { RigError } from "../../src/errors.ts";
import type { Mailbox } from "./mailbox.ts";

/** What every board with the relay says of itself, whatever its release. */
export interface Description {
  /** `process.env.BOARD`. */
  readonly type: string;
  readonly espruino: string;
  readonly serial: string;
  /** The port by which the question came. */
  readonly port: number;
  readonly format: number;
  readonly ports: number;
  readonly hooks: boolean;
  readonly kernel: Kernel;
  readonly periodMs: number;
  /** The checksum of its program, if the loader of `slopenet flash` started it. */
  readonly build: number | undefined;
}

const [text, whole] = [z.string(), z.int().min(0)];
const answer = z.tuple(
  [
    text,
    text,
    text,
    whole,
    whole,
    whole,
    whole,
    whole,
    z.number().positive(),
    z.number().nullable(),
  ],
  z.unknown(),
);

/** Reads an answer that is JSON. */
export function jsonIn<T>(bytes: Buffer, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(bytes.toString("latin1").replace(/\0+$/, "")));
  } catch {
    throw new RigError("its answer over the links makes no sense");
  }
}

export async function describe(mailbox: Mailbox, tries?: number): Promise<Description> {
  const bytes = await mailbox.call(Operation.Describe, [], tries);
  const [type, espruino, serial, port, format, ports, hooks, native, periodMs, build] = jsonIn(
    bytes,
    answer,
  );
  const kernel = native ? "native" : "js";
  return {
    type,
    espruino,
    serial,
    port,
    format,
    ports,
    hooks: hooks > 0,
    kernel,
    periodMs,
    build: build ?? undefined,
  };
}
