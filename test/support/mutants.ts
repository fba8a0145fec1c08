import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildFirmware } from "../../firmware/build/build.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { generateTables } from "../../src/tables/generate.ts";

/** An esbuild plugin that changes one source file. It fails if the text is gone, so a mutant cannot go stale unseen. */
export function patch(file, from, to) {
  return {
    name: "patch",
    setup(builder) {
      let applied = false;
      builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (!path.replaceAll("\\", "/").endsWith(file)) return undefined;
        const source = readFileSync(path, "utf8");
        const contents = source.replace(from, to);
        applied = contents !== source;
        return { contents, loader: "ts" };
      });
      builder.onEnd(() =>
        applied ? undefined : { errors: [{ text: `${file} no longer has ${from}` }] },
      );
    },
  };
}

async function tablesFromRules(plugin) {
  const entryPoints = [fileURLToPath(new URL("../../src/tables/generate.ts", import.meta.url))];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    format: "cjs",
    write: false,
    plugins: [plugin],
  });
  const module = {};
  new Function("module", outputFiles[0].text)(module);
  return module.exports.generateTables();
}

const rules = (file, from, to) => async () => ({
  tables: await tablesFromRules(patch(`src/protocol/${file}`, from, to)),
});
const runtime = (file, from, to) => async () => ({
  plugins: [patch(`firmware/runtime/${file}`, from, to)],
});

/** Firmware that is broken on purpose: what is wrong, the kind of divergence that shows it, and how to build it. */
export const MUTANTS = [
  [
    "fwd has rank(v) < rank(w)",
    "result",
    rules("safety.ts", "return from > to", "return from < to"),
  ],
  [
    "Up treats F as slightly higher",
    "result",
    rules(
      "safety.ts",
      'letter(y) === "F" && letter(x) !== "F"',
      'letter(x) === "F" && letter(y) !== "F"',
    ),
  ],
  [
    'Cycle 2 begins "there is a u"',
    "result",
    runtime(
      "kernel.ts",
      "concerns[state] & allowed & Flag.Cycles",
      "concerns[state] & ~allowed & Flag.Cycles",
    ),
  ],
  [
    "safety gives a root rank 0",
    "result",
    rules("safety.ts", "RANK[y.state]", "isRoot(y) ? 0 : RANK[y.state]"),
  ],
  [
    "one wrong table entry",
    "result",
    async () => {
      // An E0 that points at the node from its own level no longer lets it be C1.
      const tables = generateTables();
      tables.edges[39 + 3 * 7 + 1] ^= 1 << 4;
      return { tables };
    },
  ],
  [
    "a link that ignores turns",
    "view",
    runtime("turns.ts", "R[Reg.Waiting] |= portMask;", "R[Reg.Waiting] = 0;"),
  ],
  ["a coin that is always 0", "result", runtime("kernel.ts", "States.C0 << coin", "States.C0")],
  [
    "Shorten lands level with the neighbour",
    "result",
    runtime("kernel.ts", "Math.min(own, least + 1)", "own > least + 1 ? least : own"),
  ],
  [
    "the Interface is ignored",
    "result",
    runtime("kernel.ts", /free = !closed && .*\n.*if \(rough\)/, "free = true; if (0)"),
  ],
  [
    "a newcomer joins too high",
    "result",
    runtime("node.ts", "height = view + 1;", "height = view + 2;"),
  ],
  [
    "frames never say that the pointer is at me",
    "view",
    runtime("turns.ts", "? StateByte.PointsAtMe", "? StateByte.PointsElsewhere"),
  ],
  [
    "frames carry the state from before the step",
    "view",
    runtime("turns.ts", /act\(\);\s+pass\(\);\s+\} else \{/, "pass(); act(); } else {"),
  ],
  [
    "a stray write closes the node",
    "memory",
    runtime(
      "node.ts",
      "var node = R[Reg.Node];",
      "var node = (R[Reg.Node] |= R[Reg.Steps] === 50);",
    ),
  ],
  [
    "a receiver that drops every frame",
    "link",
    runtime("receiver.ts", "=== Frame.Residue", "=== Frame.Residue + 1"),
  ],
  [
    "ports that keep coming and going",
    "link",
    runtime("turns.ts", "heard[port] = Frame.DeadTicks + 1;", "heard[port] = 2;"),
  ],
  [
    "no turns, with rewired left set",
    "link",
    async () => ({
      plugins: [
        patch("firmware/runtime/turns.ts", "R[Reg.Waiting] |= portMask;", "R[Reg.Waiting] = 0;"),
        patch("firmware/runtime/recorder.ts", "R[Reg.Info] = 0;", ""),
      ],
    }),
  ],
  [
    "a stray write that passes for the host's",
    "memory",
    runtime(
      "node.ts",
      "R[Reg.Safe] = safe;",
      "R[Reg.Safe] = safe; if (R[Reg.Steps] === 50) commit(1, Cause.Fault);",
    ),
  ],
  [
    "a board that stops acting",
    "progress",
    runtime("node.ts", "var coin =", "if (R[Reg.Head] > 20) return; var coin ="),
  ],
].map(([name, kind, options]) => ({
  name,
  kind,
  build: async (profile) =>
    buildFirmware({ defaults: settingsFor(profile), hooks: true, ...(await options()) }),
}));
