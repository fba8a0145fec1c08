import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { scratchFolder } from "../support/cli.ts";

export const GOOD = fileURLToPath(new URL("../data/trace-v1.jsonl", import.meta.url));
export const LINES = readFileSync(GOOD, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));

/** Writes lines with checksums to suit. */
export function traceFile(lines) {
  const file = join(scratchFolder(), "run.jsonl");
  const sealed = lines.map(({ crc: _, ...rest }) =>
    JSON.stringify({ ...rest, crc: crc32(JSON.stringify(rest)) }),
  );
  writeFileSync(file, sealed.join("\n"));
  return file;
}

/** The stored trace, with a step halfway through that ends at height 77, and perhaps other names. */
export function brokenTrace(names = []) {
  const steps = LINES.filter(({ type }) => type === "step");
  const step = steps[steps.length >> 1];
  const boards = LINES[0].boards.map((board, at) => ({ ...board, name: names[at] ?? board.name }));
  const lines = LINES.with(0, { ...LINES[0], boards }).map((line) =>
    line === step ? { ...step, after: step.after.replace(/\d+$/, "77") } : line,
  );
  return { file: traceFile(lines), step, height: step.after.split(",")[4] };
}
