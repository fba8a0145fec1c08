/** Messages and settings as a board holds them: UTF-8 JSON, filled with spaces. */
import { isUtf8 } from "node:buffer";
import { Json } from "../../firmware/format/mail.ts";
import { InputError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";

/** @throws InputError if the value is no JSON, or too long */
export function encodeJson(value: unknown, what: "message" | "setting"): Buffer {
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch {
    // It has a cycle or a BigInt.
  }
  if (text === undefined) throw new InputError(`A ${what} must be JSON.`);
  const length = Buffer.byteLength(text);
  if (length > Json.Bytes)
    throw new InputError(`A ${what} may have ${Json.Bytes} bytes of JSON, and this has ${length}.`);
  return Buffer.from(text + " ".repeat(Json.Bytes - length));
}

/** A board's strings are bytes, which its `JSON.stringify` may escape one by one. */
function decodeStrings(value: unknown): unknown {
  if (typeof value === "string") {
    const bytes = Buffer.from(value, "latin1");
    return bytes.toString("latin1") === value && isUtf8(bytes) ? bytes.toString() : value;
  }
  if (Array.isArray(value)) return value.map(decodeStrings);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map((entry) => entry.map(decodeStrings)));
}

/** Gives undefined for what is not JSON. */
export function decodeJson(bytes: Buffer): unknown {
  try {
    return isUtf8(bytes) && bytes.some((byte) => byte > 127)
      ? JSON.parse(bytes.toString())
      : decodeStrings(JSON.parse(bytes.toString("latin1")));
  } catch {
    return undefined;
  }
}

/** What a user typed: JSON, or else plain text. */
export function valueOfArgument(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (/^\s*[[{"]/.test(text))
      throw new InputError(
        printable(`${text} is not valid JSON. Keys and text need double quotes.`),
      );
    return text;
  }
}
