import { readFileSync } from "node:fs";
import { SELF } from "../../src/protocol/node.ts";

export function parseNode(text, own = true) {
  const [state, slope, control, pointer, height] = text.split(",");
  return {
    state,
    slope: Number(slope),
    closed: control === "closed",
    pointer: own ? (pointer === "self" ? SELF : Number(pointer)) : pointer,
    height: Number(height),
  };
}

export const parseViews = (text) =>
  text
    .split(" ")
    .filter(Boolean)
    .map((view) => parseNode(view, false));

/** One activation a line: `node | neighbours in port order | coin or - | node after`. */
export const vectors = readFileSync(new URL("../data/activations.txt", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => {
    const [node, neighbours, coin, after] = line.split("|").map((part) => part.trim());
    return {
      line,
      node: parseNode(node),
      neighbours: parseViews(neighbours),
      coin: coin === "-" ? undefined : Number(coin),
      after: parseNode(after),
    };
  });
