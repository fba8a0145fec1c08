import { type Node, SELF, type View } from "./node.ts";

/** `state,slope,open or closed,pointer,height`, as in `B1,2,open,0,5`. */
export function formatNode(x: Node | View): string {
  return [
    x.state,
    x.slope,
    x.closed ? "closed" : "open",
    x.pointer === SELF ? "self" : x.pointer,
    x.height,
  ].join(",");
}
