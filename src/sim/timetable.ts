/** The changes that a run makes to its graph: read from a file, or drawn at random. */
import { z } from "zod";
import { below, pick, type Random } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import { type Change, changedGraph, edgesOf, namesOf, type TimedChange } from "./changes.ts";
import { nodeName, parseJson, validated } from "./input.ts";

const timed = { round: z.int().nonnegative(), node: nodeName };
const schema = z.array(
  z.discriminatedUnion("change", [
    z.strictObject({ ...timed, change: z.enum(["add-edge", "remove-edge"]), other: nodeName }),
    z.strictObject({ ...timed, change: z.enum(["add-node", "remove-node"]) }),
  ]),
  "expected a list of changes",
);

/** Sorts them by round, and refuses one that will make no sense when its time comes. */
export function parseChanges(text: string, graph: Graph): TimedChange[] {
  const changes = validated(schema, parseJson(text)).sort((a, b) => a.round - b.round);
  changes.reduce(changedGraph, graph);
  return changes;
}

/** One event. A node that comes is wired to one that is there, in a second change. */
function randomEvent(graph: Graph, random: Random): Change[] {
  const [v, w] = [below(random, graph.size), below(random, graph.size)];
  const [node, other] = [graph.name(v), graph.name(w)];
  const kind = pick(random, ["add-edge", "remove-edge", "add-node", "remove-node"] as const);
  if (kind === "add-edge" && v !== w && graph.portTo(v, w) < 0) {
    return [{ change: kind, node, other }];
  }
  if (kind === "remove-edge" && graph.edgeCount > 0) {
    const [a, b] = pick(random, edgesOf(graph));
    return [{ change: kind, node: graph.name(a), other: graph.name(b) }];
  }
  if (kind === "remove-node" && graph.size > 1) return [{ change: kind, node }];
  if (kind !== "add-node") return randomEvent(graph, random);
  const taken = new Set(namesOf(graph));
  let number = graph.size;
  while (taken.has(String(number))) number++;
  return [
    { change: kind, node: String(number) },
    { change: "add-edge", node: String(number), other },
  ];
}

/** `count` random events, one after every `every` rounds. */
export function churn(first: Graph, random: Random, count: number, every: number): TimedChange[] {
  const changes: TimedChange[] = [];
  for (let event = 1, graph = first; event <= count; event++) {
    for (const change of randomEvent(graph, random)) {
      graph = changedGraph(graph, change);
      changes.push({ ...change, round: event * every });
    }
  }
  return changes;
}
