/** Edges and nodes that come and go. */
import { z } from "zod";
import { InputError } from "../errors.ts";
import { changed, FRESH, type Node, SELF } from "../protocol/node.ts";
import { buildGraph, type Edges } from "../topology/build.ts";
import type { Graph } from "../topology/graph.ts";
import type { Configuration } from "./configuration.ts";

/** Changes give nodes by name, because removing a node renumbers those after it. */
export const changeSchema = z.discriminatedUnion("change", [
  z.object({ change: z.enum(["add-edge", "remove-edge"]), node: z.string(), other: z.string() }),
  z.object({ change: z.enum(["add-node", "remove-node"]), node: z.string() }),
]);
export type Change = z.infer<typeof changeSchema>;

/** A change that is made once `round` rounds have ended. */
export type TimedChange = Change & { readonly round: number };

export function describeChange(change: Change): string {
  return `${change.change} ${change.node}${"other" in change ? ` ${change.other}` : ""}`;
}

export function namesOf(graph: Graph): string[] {
  return Array.from({ length: graph.size }, (_, v) => graph.name(v));
}

export function edgesOf(graph: Graph): [number, number][] {
  const edges: [number, number][] = [];
  for (let v = 0; v < graph.size; v++) {
    for (const w of graph.neighbours(v)) if (v < w) edges.push([v, w]);
  }
  return edges;
}

/** @throws InputError if the change makes no sense on this graph */
export function changedGraph(graph: Graph, change: Change): Graph {
  const refuse = (why: string): never => {
    throw new InputError(`Cannot ${describeChange(change)}: ${why}.`);
  };
  const names = namesOf(graph);
  const find = (name: string): number =>
    names.includes(name) ? names.indexOf(name) : refuse(`there is no node "${name}"`);
  let edges = edgesOf(graph);
  if ("other" in change) {
    const [a, b] = [find(change.node), find(change.other)].sort((x, y) => x - y);
    const adding = change.change === "add-edge";
    if (a === b) refuse("an edge joins two different nodes");
    if (adding === graph.portTo(a, b) >= 0) refuse(`they are ${adding ? "already" : "not"} joined`);
    if (adding) edges.push([a, b]);
    else edges = edges.filter(([v, w]) => v !== a || w !== b);
  } else if (change.change === "add-node") {
    if (names.includes(change.node)) refuse("that name is taken");
    names.push(change.node);
  } else {
    const gone = find(change.node);
    if (graph.size === 1) refuse("it is the last node");
    names.splice(gone, 1);
    edges = edges
      .filter((edge) => !edge.includes(gone))
      .map(([v, w]) => [v - Number(v > gone), w - Number(w > gone)]);
  }
  const linkAll: Edges = (link) => {
    for (const [v, w] of edges) link(v, w);
  };
  return buildGraph(names.length, linkAll, names).graph;
}

export interface Tracing {
  /** A node's number before the change, or undefined for a newcomer. */
  formerly(v: number): number | undefined;
  /** A survivor's pointer follows its edge, or goes dead. */
  follow(v: number, pointer: number): number;
}

/** Traces nodes, by their numbers in `after`, across a change. */
export function tracing(before: Graph, after: Graph): Tracing {
  const [was, is] = [before, after].map((g) => new Map(namesOf(g).map((name, v) => [name, v])));
  const formerly = (v: number): number | undefined => was.get(after.name(v));
  const follow = (v: number, pointer: number): number => {
    const old = formerly(v);
    if (old === undefined || pointer === SELF) return SELF;
    const live = pointer < before.degree(old);
    const target = live ? is.get(before.name(before.neighbour(old, pointer))) : undefined;
    const port = target === undefined ? -1 : after.portTo(v, target);
    return port >= 0 ? port : after.degree(v);
  };
  return { formerly, follow };
}

/** Survivors keep their memory. A newcomer is fresh. */
export function carriedOver(before: Graph, nodes: Configuration, after: Graph): Node[] {
  const { formerly, follow } = tracing(before, after);
  return Array.from({ length: after.size }, (_, v) => {
    const old = formerly(v);
    if (old === undefined) return FRESH;
    return changed(nodes[old], { pointer: follow(v, nodes[old].pointer) });
  });
}
