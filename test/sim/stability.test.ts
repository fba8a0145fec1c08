import { expect, test } from "vitest";
import { isStable } from "../../src/sim/stability.ts";
import { graphOf } from "../../src/topology/build.ts";
import { parseNode } from "../support/vectors.ts";

const line = graphOf(3, [
  [0, 1],
  [1, 2],
]);
const parse = (text) => text.split(" ").map((node) => parseNode(node));

test("a line that slopes down to its leader is stable", () => {
  expect(isStable(line, parse("A,0,open,self,0 A,1,open,0,1 A,2,open,0,2"))).toBe(true);
});

test.each([
  ["two leaders", "A,0,open,self,0 A,1,open,0,1 A,0,open,self,0"],
  ["a closed leader", "A,0,closed,self,0 A,1,open,0,1 A,2,open,0,2"],
  ["a leader above 0", "A,0,open,self,3 A,1,open,0,4 A,2,open,0,5"],
  ["a jump in height", "A,0,open,self,0 A,1,open,0,1 A,2,open,0,5"],
  ["a height that is not its slope", "A,0,open,self,0 A,1,open,0,1 A,2,open,0,1"],
  ["a node with none under it", "A,0,open,self,0 A,1,open,0,1 E0,1,open,0,1"],
  ["a dead pointer", "A,0,open,self,0 A,1,open,0,1 A,2,open,1,2"],
  ["an unsafe edge", "A,0,open,self,0 A,1,open,0,1 C0,2,open,0,2"],
])("%s is not", (_, nodes) => {
  expect(isStable(line, parse(nodes))).toBe(false);
});

test("leaders are counted in each component, not in all", () => {
  const graph = graphOf(5, [
    [0, 1],
    [2, 3],
    [3, 4],
    [4, 2],
  ]);
  const [root, child] = parse("A,0,open,self,0 A,1,open,0,1");
  const loop = parse("A,0,open,1,0 A,1,open,0,1 A,2,open,1,2");
  expect(isStable(graph, [root, child, root, child, child])).toBe(true);
  expect(isStable(graph, [root, root, ...loop])).toBe(false);
  expect(isStable(graph, [root, child, ...loop])).toBe(false);
});
