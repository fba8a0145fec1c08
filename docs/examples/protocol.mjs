// Two nodes take turns at the rules until only one is a root.
import { activate, encodeByte, FRESH, viewOf } from "slopenet";

const nodes = [FRESH, FRESH];
const coin = () => (Math.random() < 0.5 ? 0 : 1);
for (let turn = 0; nodes[0].height === nodes[1].height; turn = 1 - turn) {
  const { node, rules } = activate(nodes[turn], [viewOf(nodes[1 - turn], 0)], coin);
  nodes[turn] = node;
  console.log(`node ${turn}: ${node.state}, byte ${encodeByte(viewOf(node, 0))}`, ...rules);
}
console.log(`Node ${nodes.findIndex((node) => node.height === 0)} leads.`);
