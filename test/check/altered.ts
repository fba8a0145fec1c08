import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { patch } from "../support/mutants.ts";

/** The protocol with one edit to its source. */
export async function alteredRules(file, from, to) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("../../src/check/rules.ts", import.meta.url))],
    bundle: true,
    format: "cjs",
    write: false,
    plugins: [patch(`src/protocol/${file}`, from, to)],
  });
  const module = {};
  new Function("module", outputFiles[0].text)(module);
  return module.exports.PROTOCOL;
}

/** The places where a scan of the paper misleads, each read literally. */
export const MISREADINGS = {
  "fwd has rank(v) < rank(w)": ["safety.ts", "return from > to", "return from < to"],
  "Up treats F as slightly higher": [
    "safety.ts",
    'letter(y) === "F" && letter(x) !== "F"',
    'letter(x) === "F" && letter(y) !== "F"',
  ],
  'Cycle 2 begins "there is a u"': [
    "election.ts",
    "if (turn.neighbours.some((w) => holdsCycle",
    "if (!turn.neighbours.some((w) => holdsCycle",
  ],
  "safety gives a root rank 0": ["safety.ts", "RANK[y.state]", "isRoot(y) ? 0 : RANK[y.state]"],
};
