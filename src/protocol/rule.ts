import type { Node } from "./node.ts";

/** The lines of an activation, in the order in which they run. */
// biome-ignore format: a row for each protocol
export const RULES = [
  "Crash", "Repair", "Float 1", "Float 2", "Cycle 1", "Cycle 2", "Infect",
  "Zero", "Shorten", "Match", "Open",
] as const;
export type Rule = (typeof RULES)[number];

export interface Outcome {
  readonly node: Node;
  /** The lines that changed the node, in order. */
  readonly rules: readonly Rule[];
}
