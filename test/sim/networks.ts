import fc from "fast-check";
import { graphOf } from "../../src/topology/build.ts";
import { parseNode } from "../support/vectors.ts";

/** From no edges to dense, so that many are disconnected. */
export const networks = fc.integer({ min: 1, max: 14 }).chain((size) => {
  const node = fc.nat(size - 1);
  const pairs = fc.array(fc.tuple(node, node), { maxLength: 3 * size, size: "max" });
  return fc.record({ size: fc.constant(size), pairs, seed: fc.nat().map(String) });
});

export const parseNodes = (text) => text.split(" ").map((node) => parseNode(node));

export const lineOf = (size) =>
  graphOf(
    size,
    Array.from({ length: size - 1 }, (_, v) => [v, v + 1]),
  );
