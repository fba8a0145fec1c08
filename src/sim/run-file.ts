/** The file that holds a run, step by step, so that it can be replayed with no seed. */
import { z } from "zod";
import { InputError } from "../errors.ts";
import { writeOutput } from "../files.ts";
import { MAX_HEIGHT, type Node, SELF, STATES, type State } from "../protocol/node.ts";
import { formatNode } from "../protocol/notation.ts";
import { graphOf } from "../topology/build.ts";
import type { Graph } from "../topology/graph.ts";
import { type Change, changedGraph, changeSchema, edgesOf, namesOf } from "./changes.ts";
import type { Configuration } from "./configuration.ts";
import { parseJson, readInput, validated } from "./input.ts";

const FORMAT = "slopenet-run";
const VERSION = 1;

/** A node's number, and the coin that it gets if it draws one; or a change to the graph. */
export type Step = readonly [node: number, coin: 0 | 1] | Change;

export interface RecordedRun {
  readonly graph: Graph;
  readonly start: Configuration;
  readonly maxHeight: number;
  readonly steps: readonly Step[];
  /** The steps from this index on lead back to where they began, and so repeat for ever. */
  readonly loopFrom?: number;
  /** What the run shows, for a person. */
  readonly note?: string;
}

const NODE = new RegExp(`^(${STATES.join("|")}),([012]),(open|closed),(self|\\d{1,9}),(\\d{1,5})$`);

function parseNode(text: string): Node {
  const [state, slope, closed, pointer, height] = text.split(",");
  return {
    state: state as State,
    slope: Number(slope),
    closed: closed === "closed",
    pointer: pointer === "self" ? SELF : Number(pointer),
    height: Number(height),
  };
}

const index = z.int().nonnegative();
const schema = z.object({
  format: z.literal(FORMAT, `not a run file, which has "format": "${FORMAT}"`),
  version: z.literal(VERSION, `this slopenet reads version ${VERSION} only`),
  note: z.string().optional(),
  names: z.array(z.string()).min(1),
  edges: z.array(z.tuple([index, index])),
  maxHeight: index.max(MAX_HEIGHT),
  start: z.array(z.string().regex(NODE, 'expected a node such as "B1,2,open,self,5"')),
  loopFrom: index.optional(),
  steps: z.array(
    z.union(
      [z.tuple([index, z.literal([0, 1])]), changeSchema],
      "expected [node, coin] or a change",
    ),
  ),
});

function demand(condition: boolean, complaint: string): void {
  if (!condition) throw new InputError(complaint);
}

function checkSteps({ graph: first, steps, loopFrom = steps.length }: RecordedRun): void {
  let graph = first;
  steps.forEach((step, at) => {
    if ("change" in step) {
      demand(at < loopFrom, `steps[${at}]: a loop cannot change the graph.`);
      graph = changedGraph(graph, step);
    } else demand(step[0] < graph.size, `steps[${at}]: there is no node ${step[0]}.`);
  });
}

/** @throws InputError that names the first fault */
export function parseRun(text: string): RecordedRun {
  const { names, edges, maxHeight, steps, loopFrom, note, ...file } = validated(
    schema,
    parseJson(text),
  );
  const size = names.length;
  const start = file.start.map(parseNode);
  demand(new Set(names).size === size, "names: two nodes have the same name.");
  demand(start.length === size, `start: ${start.length} nodes for ${size} names.`);
  const tooHigh = start.findIndex((node) => node.height > MAX_HEIGHT);
  demand(tooHigh < 0, `start[${tooHigh}]: heights stop at ${MAX_HEIGHT}.`);
  const stray = edges.findIndex(([a, b]) => a === b || Math.max(a, b) >= size);
  demand(stray < 0, `edges[${stray}]: expected two different nodes, from 0 to ${size - 1}.`);
  demand((loopFrom ?? -1) < steps.length, "loopFrom: the loop needs at least one step.");
  const run = { graph: graphOf(size, edges, names), start, maxHeight, steps, loopFrom, note };
  checkSteps(run);
  return run;
}

/** One key a line. */
export function formatRun({ graph, start, maxHeight, steps, loopFrom, note }: RecordedRun): string {
  const file: z.input<typeof schema> = {
    format: FORMAT,
    version: VERSION,
    note,
    names: namesOf(graph),
    edges: edgesOf(graph),
    maxHeight,
    start: start.map(formatNode),
    loopFrom,
    steps: steps.map((step) => ("change" in step ? changeSchema.parse(step) : [step[0], step[1]])),
  };
  const lines = Object.entries(file)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}

export function readRun(path: string): RecordedRun {
  return readInput(path, parseRun);
}

export function writeRun(path: string, run: RecordedRun): void {
  writeOutput(path, formatRun(run));
}
