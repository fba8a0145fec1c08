/**
 * A graph and its configuration in flat arrays. A large network is bound by waiting for memory, so
 * all that a usual turn reads of a neighbour is one 16-bit cell, and its own ports lie at an
 * address that its number gives.
 */
import { MAX_HEIGHT, type Node, SELF, STATES, type View, viewOf } from "../../protocol/node.ts";
import type { Graph } from "../../topology/graph.ts";
import type { NodeAt } from "../configuration.ts";

/** 39 x slope + 3 x state, as the tables count. */
export const LOOKS = 0x7f;
/**
 * Slope Initiation may have work here: the node is closed, off its slope, at the cap, a root above
 * 0, pointing at a dead port, or at a long edge. One end of such an edge always has the flag. It
 * may outlast its cause.
 */
export const ROUGH = 0x80;
/** From bit 8, the port's code: 0 for self, or port + 1, or FAR for any port from there on. */
export const FAR = 0x7f;
/** The looks of the extra node that fills short rows. */
export const NOBODY = 120;
/** The links of a node of up to this degree are at ROW x its number. */
export const ROW = 4;

export function codeOf(port: number): number {
  return Math.min(port + 1, FAR);
}

export class Store {
  readonly graph: Graph;
  readonly cells: Uint16Array;
  readonly heights: Uint16Array;
  /**
   * A link is 128 x the neighbour + the code of its port back. A longer row is kept after all the
   * short ones, and its place among them holds minus its beginning, and its end.
   */
  readonly links: Int32Array;
  /** The ports whose code is FAR. */
  readonly farPorts = new Map<number, number>();
  /** A bit for each node: 0 if its last turn changed nothing, and no neighbour has changed since. */
  readonly awake: Int32Array;
  roots = 0;
  readonly #closed: Uint8Array;

  constructor(graph: Graph, start: NodeAt) {
    const { size } = graph;
    this.graph = graph;
    this.links = linksOf(graph);
    this.cells = new Uint16Array(size + 1).fill(1 << 8);
    this.cells[size] = NOBODY;
    this.awake = new Int32Array((size >> 5) + 1).fill(-1);
    this.heights = new Uint16Array(size);
    this.#closed = new Uint8Array(size);
    for (let v = 0; v < size; v++) this.write(v, start(v));
    for (let v = 0; v < size; v++) this.markIfRough(v);
  }

  portOf(v: number): number {
    const code = this.cells[v] >> 8;
    return code === FAR ? (this.farPorts.get(v) ?? SELF) : code - 1;
  }

  /** Leaves the node not rough. */
  set(v: number, looks: number, port: number): void {
    const code = codeOf(port);
    if (code === FAR) this.farPorts.set(v, port);
    this.roots += +(code === 0) - +(this.cells[v] >> 8 === 0);
    this.cells[v] = (code << 8) | looks;
  }

  write(v: number, { state, slope, closed, pointer, height }: Node): void {
    this.set(v, 39 * slope + 3 * STATES.indexOf(state), pointer);
    this.heights[v] = height;
    this.#closed[v] = +closed;
  }

  markIfRough(v: number): void {
    const { graph, heights } = this;
    const { slope, closed, pointer, height } = this.nodeAt(v);
    let rough = closed || slope !== height % 3 || height === MAX_HEIGHT;
    rough ||= pointer === SELF ? height > 0 : pointer >= graph.degree(v);
    for (let port = 0; port < graph.degree(v); port++) {
      rough ||= Math.abs(heights[graph.neighbour(v, port)] - height) > 1;
    }
    if (rough) this.cells[v] |= ROUGH;
  }

  readonly nodeAt: NodeAt = (v) => {
    const looks = this.cells[v] & LOOKS;
    return {
      state: STATES[(looks % 39) / 3],
      slope: (looks / 39) | 0,
      closed: this.#closed[v] === 1,
      pointer: this.portOf(v),
      height: this.heights[v],
    };
  };

  viewsAt(v: number): View[] {
    const { graph } = this;
    const views: View[] = [];
    for (let port = 0; port < graph.degree(v); port++) {
      views.push(viewOf(this.nodeAt(graph.neighbour(v, port)), graph.reversePort(v, port)));
    }
    return views;
  }
}

function linksOf(graph: Graph): Int32Array {
  let length = ROW * graph.size;
  for (let v = 0; v < graph.size; v++) if (graph.degree(v) > ROW) length += graph.degree(v);
  const links = new Int32Array(length).fill((graph.size << 7) | codeOf(0));
  for (let v = 0, spare = ROW * graph.size; v < graph.size; v++) {
    const degree = graph.degree(v);
    const begin = degree > ROW ? spare : ROW * v;
    if (degree > ROW) {
      spare += degree;
      links.set([-begin, spare], ROW * v);
    }
    for (let port = 0; port < degree; port++) {
      links[begin + port] = (graph.neighbour(v, port) << 7) | codeOf(graph.reversePort(v, port));
    }
  }
  return links;
}
