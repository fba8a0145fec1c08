import { type Node, type View, viewOf } from "../protocol/node.ts";
import type { Graph } from "../topology/graph.ts";

/** What every node holds, by node number. */
export type Configuration = readonly Node[];

/** The same, for an engine that keeps no object for each node. */
export type NodeAt = (v: number) => Node;

/** What node v sees on its ports. */
export function viewsAt(graph: Graph, nodes: Configuration, v: number): View[] {
  const views: View[] = [];
  for (let port = 0; port < graph.degree(v); port++) {
    views.push(viewOf(nodes[graph.neighbour(v, port)], graph.reversePort(v, port)));
  }
  return views;
}

export function configurationOf(graph: Graph, nodeAt: NodeAt): Node[] {
  return Array.from({ length: graph.size }, (_, v) => nodeAt(v));
}
