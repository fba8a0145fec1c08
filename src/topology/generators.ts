/** Topologies that are written `kind:size`. */
import { InputError } from "../errors.ts";
import { below, seeded, shuffle } from "../random.ts";
import { buildGraph, type Edges, type Link } from "./build.ts";
import type { Graph } from "./graph.ts";
import { checkSize } from "./limits.ts";

/** A graph before it is built, so that one too large is refused at no cost. */
interface Plan {
  readonly nodes: number;
  readonly edgesAtMost: number;
  readonly edges: Edges;
}

interface Generator {
  readonly size: keyof typeof SIZES;
  readonly plan: (numbers: number[], seed: string) => Plan;
}

const SIZES = {
  N: { pattern: /^(\d+)$/, least: 1, means: "a number of nodes, 1 or more", example: "8" },
  K: { pattern: /^(\d+)$/, least: 0, means: "a number of dimensions", example: "3" },
  WxH: {
    pattern: /^(\d+)[x×](\d+)$/i,
    least: 1,
    means: "a width and a height, each 1 or more",
    example: "4x3",
  },
};

/** Low enough that every `random:N` can be wired from real boards. */
const RANDOM_DEGREE = 4;

/** A plan in which `linkFrom` adds each node's share of the edges. */
function byNode(
  nodes: number,
  edgesAtMost: number,
  linkFrom: (v: number, link: Link) => void,
): Plan {
  const edges: Edges = (link) => {
    for (let v = 0; v < nodes; v++) linkFrom(v, link);
  };
  return { nodes, edgesAtMost, edges };
}

function tree(nodes: number, parentOf: (v: number) => number): Plan {
  return byNode(nodes, nodes - 1, (v, link) => {
    if (v > 0) link(v, parentOf(v));
  });
}

function lattice(width: number, height: number, wraps: boolean): Plan {
  const nodes = width * height;
  return byNode(nodes, 2 * nodes, (v, link) => {
    const column = v % width;
    if (wraps || column + 1 < width) link(v, v - column + ((column + 1) % width));
    if (wraps || v + width < nodes) link(v, (v + width) % nodes);
  });
}

function complete(nodes: number): Plan {
  return byNode(nodes, (nodes * (nodes - 1)) / 2, (v, link) => {
    for (let w = 0; w < v; w++) link(v, w);
  });
}

function hypercube(dimensions: number): Plan {
  const nodes = 2 ** dimensions;
  return byNode(nodes, (nodes * dimensions) / 2, (v, link) => {
    for (let bit = 1; bit <= v; bit *= 2) if (v & bit) link(v, v - bit);
  });
}

/** A random spanning tree, which makes it connected, and up to half as many edges again. */
function sparse(nodes: number, seed: string): Plan {
  const edges: Edges = (link) => {
    const random = seeded(seed, "topology");
    const order = new Uint32Array(nodes).map((_, v) => v);
    shuffle(random, order);
    const degrees = new Uint8Array(nodes);
    const join = (a: number, b: number): boolean => {
      if (a === b || degrees[a] === RANDOM_DEGREE || degrees[b] === RANDOM_DEGREE) return false;
      degrees[a]++;
      degrees[b]++;
      link(a, b);
      return true;
    };
    for (let joined = 1; joined < nodes; ) {
      if (join(order[joined], order[below(random, joined)])) joined++;
    }
    for (let tries = 0; tries < nodes / 2; tries++)
      join(below(random, nodes), below(random, nodes));
  };
  return { nodes, edgesAtMost: 1.5 * nodes, edges };
}

const GENERATORS = new Map<string, Generator>([
  ["line", { size: "N", plan: ([n]) => lattice(n, 1, false) }],
  ["ring", { size: "N", plan: ([n]) => lattice(n, 1, true) }],
  ["star", { size: "N", plan: ([n]) => tree(n, () => 0) }],
  ["complete", { size: "N", plan: ([n]) => complete(n) }],
  ["tree", { size: "N", plan: ([n]) => tree(n, (v) => (v - 1) >> 1) }],
  ["random", { size: "N", plan: ([n], seed) => sparse(n, seed) }],
  ["grid", { size: "WxH", plan: ([width, height]) => lattice(width, height, false) }],
  ["torus", { size: "WxH", plan: ([width, height]) => lattice(width, height, true) }],
  ["hypercube", { size: "K", plan: ([k]) => hypercube(k) }],
]);

/** `line:N`, `ring:N` and so on. */
export const GENERATOR_FORMS: readonly string[] = Array.from(
  GENERATORS,
  ([kind, { size }]) => `${kind}:${size}`,
);

/** The graph for a spec such as `ring:8`, or undefined if the spec names no generator. */
export function generate(spec: string, seed: string): Graph | undefined {
  const [, kind = "", argument = ""] = /^(\w+):(.*)$/s.exec(spec.trim().toLowerCase()) ?? [];
  const generator = GENERATORS.get(kind);
  if (!generator) return undefined;
  const { pattern, least, means, example } = SIZES[generator.size];
  const numbers = pattern.exec(argument.trim())?.slice(1).map(Number);
  if (!numbers || numbers.some((number) => number < least)) {
    throw new InputError(`${kind}:${generator.size} takes ${means}, as in ${kind}:${example}.`);
  }
  const { nodes, edgesAtMost, edges } = generator.plan(numbers, seed);
  checkSize(nodes, edgesAtMost);
  return buildGraph(nodes, edges).graph;
}
