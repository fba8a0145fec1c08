/** A run, step by step, for a person to read. */
import { formatNode } from "../protocol/notation.ts";
import { printable } from "../text.ts";
import { describeChange } from "./changes.ts";
import type { Loop } from "./replay.ts";
import type { Observer } from "./simulation.ts";

/** Steps are numbered from 0, as they are in the run file. */
export function narrator(say: (line: string) => void): Observer {
  let step = 0;
  const sayStep = (text: string): void => say(`${String(step++).padStart(5)}  ${printable(text)}`);
  return {
    begin({ graph, nodes }) {
      nodes.forEach((node, v) => {
        say(`start  ${printable(graph.name(v))}: ${formatNode(node)}`);
      });
    },
    turn({ graph }, { v, before, node, rules, coin }) {
      const causes = [...rules, ...(coin === undefined ? [] : [`coin ${coin}`])].join(", ");
      const effect = causes ? `${formatNode(before)} -> ${formatNode(node)}  (${causes})` : "waits";
      sayStep(`${graph.name(v)}: ${effect}`);
    },
    change: (_, change) => sayStep(describeChange(change)),
    round: ({ rounds }) => say(`       -- end of round ${rounds}`),
  };
}

export function describeLoop({ from, closes, fair, coins }: Loop): string {
  const loop = `The steps from ${from} on`;
  if (!closes) return `${loop} are marked as a loop, but under these rules they do not lead back.`;
  const turns = fair ? "Every node acts in them" : "Some node never acts in them";
  return `${loop} lead back to where they began, and can repeat for ever. ${turns}, and ${coins > 0 ? "coins are" : "no coin is"} drawn.`;
}
