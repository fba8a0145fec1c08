import { expect, test } from "vitest";
import { activate } from "../../src/protocol/activate.ts";
import { FRESH } from "../../src/protocol/node.ts";
import { formatNode } from "../../src/protocol/notation.ts";
import { joining, repointed } from "../../src/protocol/rewiring.ts";
import { RULES } from "../../src/protocol/rule.ts";
import { decodeByte, encodeByte, STATE_BYTES } from "../../src/protocol/state-byte.ts";
import { parseNode, parseViews, vectors } from "../support/vectors.ts";

test("the rules give every vector's result, and draw a coin exactly where it has one", () => {
  expect(vectors).toHaveLength(4691);
  const fired = new Set();
  for (const { line, node, neighbours, coin, after } of vectors) {
    let draws = 0;
    const outcome = activate(node, neighbours, () => {
      draws++;
      return coin;
    });
    expect(outcome.node, line).toEqual(after);
    expect(draws, line).toBe(coin === undefined ? 0 : 1);
    for (const rule of outcome.rules) fired.add(rule);
  }
  expect(fired).toEqual(new Set(RULES));
});

test("each of the 234 state bytes round-trips, and the other 22 are crashes", () => {
  for (let byte = 0; byte < 256; byte++) {
    const view = decodeByte(byte, 7);
    if (byte < STATE_BYTES) expect(encodeByte(view)).toBe(byte);
    else expect(formatNode(view)).toBe("A,0,closed,self,7");
  }
});

test("a newcomer floats above its lowest neighbour, unless their heights are far apart", () => {
  expect(formatNode(joining(parseViews("A,0,open,other,3 B1,2,open,other,2")))).toBe(
    "F0,0,open,1,3",
  );
  expect(joining(parseViews("A,1,open,other,4 B1,2,open,other,2"))).toBe(FRESH);
  expect(joining([])).toBe(FRESH);
});

test("a dead pointer moves to a safe neighbour under the node, and only to such a one", () => {
  const node = parseNode("A,1,open,2,1");
  expect(repointed(node, parseViews("A,1,open,other,1 A,0,open,self,0")).pointer).toBe(1);
  expect(formatNode(repointed(node, parseViews("B0,0,open,self,0")))).toBe("B0,1,open,0,1");
  expect(repointed(node, parseViews("A,1,open,other,1 F0,0,open,other,0"))).toBe(node);
});
