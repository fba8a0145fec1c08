/** DOT, read by Graphviz itself. */
import { instance, type RenderResult } from "@viz-js/viz";
import { InputError } from "../../errors.ts";
import { counted, printable } from "../../text.ts";
import type { Draft } from "../draft.ts";
import { checkDepth, checkSize } from "../limits.ts";

interface DotJson {
  _subgraph_cnt: number;
  objects?: { name: string }[];
  edges?: { tail: number; head: number }[];
}

/** A choice of layout engine, a string, a comment or a brace. */
const TOKEN =
  /(?:\blayout|"layout")(?=\s*=)|"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/[^\n]*|^#[^\n]*|\/\*.*?(?:\*\/|$(?!.))|[{}]/gms;

/** Takes out what would crash Graphviz, or make it spend minutes on a drawing that nobody sees. */
function tamed(text: string): { dot: string; graphs: number } {
  let depth = 0;
  let graphs = 0;
  const dot = text.replace(TOKEN, (token: string, at: number) => {
    if (token === "{") checkDepth(++depth);
    else if (token === "}" && --depth === 0) graphs++;
    return /^"?layout"?\s*=/.test(text.slice(at, at + 100)) ? "unused" : token;
  });
  return { dot, graphs };
}

/** `{a b} -- {c d}`, with the second group left for the next match. */
const PRODUCT = /\{([^{}]*)\}\s*-[->]\s*(?=\{([^{}]*)\})/g;

/** Edges between groups, which let a short file ask for more than any limit. */
function productEdges(dot: string): number {
  const names = (group: string): number => new Set(group.match(/"[^"]*"|[^\s,;"]+/g)).size;
  let edges = 0;
  for (const [, tails, heads] of dot.matchAll(PRODUCT)) edges += names(tails) * names(heads);
  return edges;
}

async function render(dot: string): Promise<RenderResult> {
  const graphviz = await instance();
  try {
    // This engine stops at the first node with no position, and Graphviz then writes the graph as it is.
    return graphviz.render(dot, { format: "dot_json", engine: "nop2" });
  } catch {
    throw new InputError("too large for Graphviz's 2 GB of memory. Save it as an edge list.");
  }
}

export async function readDot(text: string, draft: Draft): Promise<void> {
  const { dot, graphs } = tamed(text);
  checkSize(0, productEdges(dot));
  const result = await render(dot);
  if (result.status !== "success") {
    const reason = result.errors.find(({ level }) => level === "error")?.message ?? "no graph";
    throw new InputError(`the DOT is damaged or cut short: ${printable(reason)}.`);
  }
  const { _subgraph_cnt, objects = [], edges = [] }: DotJson = JSON.parse(result.output);
  for (const { name } of objects.slice(_subgraph_cnt)) draft.declare(name);
  for (const { tail, head } of edges) draft.edge(objects[tail].name, objects[head].name);
  if (draft.size === 0)
    throw new InputError("the file has no nodes. DOT needs at least: graph { a }");
  if (graphs > 1) draft.note(`Read only the first of ${counted(graphs, "graph")}.`);
}
