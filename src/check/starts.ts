/** The configurations that a search begins from. */
import { isRoot, type Node, type View, viewOf } from "../protocol/node.ts";
import { below, seeded } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import type { Rules } from "./rules.ts";
import type { Space } from "./space.ts";
import { pack, unpack } from "./value.ts";

export interface Starts {
  /** Exact or sampled. */
  estimate(): number;
  includes(nodes: readonly Node[]): boolean;
  forEach(visit: (code: number) => void): void;
}

export function everyStart({ size }: Space): Starts {
  return {
    estimate: () => size,
    includes: () => true,
    forEach(visit) {
      for (let code = 0; code < size; code++) visit(code);
    },
  };
}

const SAMPLES = 20000;

function bitsWhere<T>(items: readonly T[], holds: (item: T) => boolean): Int32Array {
  const words = new Int32Array(Math.ceil(items.length / 32));
  items.forEach((item, at) => {
    if (holds(item)) words[at >> 5] |= 1 << at;
  });
  return words;
}

/**
 * The node with most neighbours already chosen comes next, so that dead ends show early. Ties go to
 * the highest, which keeps successive codes close together.
 */
function choosingOrder(graph: Graph): number[] {
  const order: number[] = [];
  const rest = Array.from({ length: graph.size }, (_, v) => v);
  const links = (v: number): number => order.filter((w) => graph.portTo(v, w) >= 0).length;
  while (rest.length > 0) {
    rest.sort((a, b) => links(b) - links(a) || b - a);
    order.push(...rest.splice(0, 1));
  }
  return order;
}

/**
 * Every node is open and legal with slope = height mod 3, no edge spans more than one height, and
 * no root is above `rootHeight`.
 */
export function legalStarts(graph: Graph, space: Space, rules: Rules, rootHeight: number): Starts {
  const mayStart = (x: Node): boolean => !x.closed && !(isRoot(x) && x.height > rootHeight);
  const choices = space.domains.map((domain) => Array.from(domain, unpack).filter(mayStart));
  const shares = choices.map((nodes, v) => nodes.map((node) => space.share(v, pack(node))));

  const seenFrom = (w: number, v: number, node: Node): View => viewOf(node, graph.portTo(v, w));
  const fit = (x: View, y: View): boolean =>
    Math.abs(x.height - y.height) <= 1 && rules.isLegalEdge(x, y);

  const order = choosingOrder(graph);
  const edges = choices.map((nodes, v) =>
    [...graph.neighbours(v)]
      .filter((w) => order.indexOf(w) < order.indexOf(v))
      .map((w) => {
        const near = nodes.map((node) => seenFrom(w, v, node));
        const far = choices[w].map((node) => seenFrom(v, w, node));
        // For each choice at w, a bit for each choice at v that fits it.
        const fits = far.map((y) => bitsWhere(near, (x) => fit(x, y)));
        return { w, fits };
      }),
  );
  const chosen = new Int32Array(graph.size);
  const every = choices.map((nodes) => bitsWhere(nodes, () => true));
  const optionsAt = (v: number): number[] => {
    const options: number[] = [];
    for (let word = 0; word < every[v].length; word++) {
      let bits = every[v][word];
      for (const { w, fits } of edges[v]) bits &= fits[chosen[w]][word];
      for (; bits !== 0; bits &= bits - 1) options.push(32 * word + 31 - Math.clz32(bits & -bits));
    }
    return options;
  };

  return {
    // Knuth's estimate of the size of a search tree, from a fixed seed so that a refusal repeats.
    estimate() {
      const random = seeded("0", "legal starts");
      let total = 0;
      for (let sample = 0; sample < SAMPLES; sample++) {
        let weight = 1;
        for (const v of order) {
          const options = optionsAt(v);
          weight *= options.length;
          if (weight === 0) break;
          chosen[v] = options[below(random, options.length)];
        }
        total += weight;
      }
      return total / SAMPLES;
    },
    includes: (nodes) =>
      nodes.every(
        (x, v) =>
          mayStart(x) &&
          edges[v].every(({ w }) => fit(seenFrom(w, v, x), seenFrom(v, w, nodes[w]))),
      ),
    forEach(visit) {
      const choose = (depth: number, code: number): void => {
        const v = order[depth];
        for (const choice of optionsAt(v)) {
          chosen[v] = choice;
          if (depth === order.length - 1) visit(code + shares[v][choice]);
          else choose(depth + 1, code + shares[v][choice]);
        }
      };
      choose(0, 0);
    },
  };
}
