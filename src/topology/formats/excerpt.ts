import { printable } from "../../text.ts";

const SHOWN = 60;

/** Text from a file, quoted and cut to fit in a message. */
export function excerpt(text: string): string {
  return `"${printable(text.slice(0, SHOWN))}${text.length > SHOWN ? "..." : ""}"`;
}
