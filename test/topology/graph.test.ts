import fc from "fast-check";
import { expect, test } from "vitest";
import { buildGraph, graphOf } from "../../src/topology/build.ts";
import { generate } from "../../src/topology/generators.ts";
import { components, hopCounts } from "../../src/topology/search.ts";

const rows = (graph) => Array.from({ length: graph.size }, (_, v) => [...graph.neighbours(v)]);

test("any edges give sorted rows, reverse ports, and a count of what was dropped", () => {
  const edgeLists = fc.array(fc.tuple(fc.nat(7), fc.nat(7)), { maxLength: 40, size: "max" });
  const property = fc.property(edgeLists, (pairs) => {
    const { graph, loops, repeats } = buildGraph(8, (link) => {
      for (const [a, b] of pairs) link(a, b);
    });
    const all = [0, 1, 2, 3, 4, 5, 6, 7];
    const joined = (v, w) => v !== w && pairs.some((ends) => ends.includes(v) && ends.includes(w));
    for (const v of all) {
      const expected = all.filter((w) => joined(v, w));
      expect([...graph.neighbours(v)]).toEqual(expected);
      expect(all.map((w) => graph.portTo(v, w))).toEqual(all.map((w) => expected.indexOf(w)));
      for (const [port, w] of expected.entries()) {
        expect(graph.neighbour(w, graph.reversePort(v, port))).toBe(v);
      }
    }
    expect(loops).toBe(pairs.filter(([a, b]) => a === b).length);
    expect(graph.edgeCount + loops + repeats).toBe(pairs.length);
  });
  fc.assert(property, { seed: 1 });
});

test("components and hop counts", () => {
  const graph = graphOf(5, [
    [0, 2],
    [2, 4],
    [1, 3],
  ]);
  expect(components(graph)).toEqual({ count: 2, of: Int32Array.of(0, 1, 0, 1, 0) });
  expect([...hopCounts(graph, [4])]).toEqual([2, -1, 1, -1, 0]);
  expect([...hopCounts(graph, [0, 3, 0])]).toEqual([0, 1, 1, 0, 2]);
});

test.each([
  ["line:5", 5, 4, 4],
  ["ring:1", 1, 0, 0],
  ["ring:2", 2, 1, 1],
  ["Ring:7", 7, 7, 3],
  ["star:6", 6, 5, 1],
  ["complete:5", 5, 10, 1],
  ["tree:8", 8, 7, 3],
  ["grid:4x3", 12, 17, 5],
  ["torus:4X3", 12, 24, 3],
  ["torus:2x2", 4, 4, 2],
  ["hypercube:0", 1, 0, 0],
  ["hypercube:4", 16, 32, 4],
  ["grid:1000x1000", 1e6, 1_998_000, 1998],
])("%s has %i nodes, %i edges and depth %i from node 0", (spec, nodes, edges, depth) => {
  const graph = generate(spec, "1");
  expect([graph.size, graph.edgeCount, components(graph).count]).toEqual([nodes, edges, 1]);
  expect(hopCounts(graph, [0]).reduce((a, b) => Math.max(a, b))).toBe(depth);
  expect(graph.name(nodes - 1)).toBe(String(nodes - 1));
});

test("random:N is connected, sparse and decided by its seed", () => {
  const property = fc.property(fc.integer({ min: 1, max: 200 }), fc.string(), (size, seed) => {
    const graph = generate(`random:${size}`, seed);
    expect([graph.size, components(graph).count]).toEqual([size, 1]);
    expect(Math.max(...rows(graph).map((row) => row.length))).toBeLessThanOrEqual(4);
    expect(rows(generate(`random:${size}`, seed))).toEqual(rows(graph));
  });
  fc.assert(property, { seed: 1 });
  expect(rows(generate("random:30", "1"))).not.toEqual(rows(generate("random:30", "2")));
});
