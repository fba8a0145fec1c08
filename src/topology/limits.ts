import { InputError } from "../errors.ts";
import { counted } from "../text.ts";

export const MAX_NODES = 2_000_000;
export const MAX_EDGES = 16_000_000;
export const MAX_FILE_MB = 100;
const MAX_DEPTH = 1000;

export function checkSize(nodes: number, edges: number): void {
  if (nodes <= MAX_NODES && edges <= MAX_EDGES) return;
  throw new InputError(
    `too large. A topology may have up to ${counted(MAX_NODES, "node")} and ${counted(MAX_EDGES, "edge")}.`,
  );
}

export function checkDepth(depth: number): void {
  if (depth <= MAX_DEPTH) return;
  throw new InputError(`nested too deeply. Up to ${counted(MAX_DEPTH, "level")} work.`);
}
