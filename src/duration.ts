const UNIT_MS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
};

export const DURATION_HINT = "a time with its unit, such as 500ms, 10s, 2min or 1h";

/** Milliseconds, or undefined if `text` is not a number with a unit. */
export function parseDuration(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?) ?(ms|s|m|min|h)$/.exec(text.trim().toLowerCase());
  return match ? Number(match[1]) * UNIT_MS[match[2]] : undefined;
}
