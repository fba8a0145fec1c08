import { describe, expect, test } from "vitest";
import { buildFirmware } from "../../firmware/build/build.ts";
import { encodeNode, encodeView } from "../../firmware/format/words.ts";
import { byTheRules, randomNeighbourhood } from "../../hil/agent/format1/neighbourhoods.ts";
import { bundleFor } from "../../hil/flash/image.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { activate } from "../../src/protocol/activate.ts";
import { RULES } from "../../src/protocol/rule.ts";
import { seeded } from "../../src/random.ts";
import { generateTables } from "../../src/tables/generate.ts";
import { bareBoard, KERNELS } from "../support/bare-board.ts";
import { scratchFolder } from "../support/cli.ts";
import { ESPRUINO_BIN, runOnEspruino, unwired } from "../support/espruino.ts";
import { vectors } from "../support/vectors.ts";

const pico = profileFor("PICO_R1_3");

/** Where a vector draws no coin, both coins must give its result. */
const vectorCases = vectors.flatMap(({ node, neighbours, coin, after }) =>
  (coin === undefined ? [0, 1] : [coin]).map((side) => ({
    word: encodeNode(node),
    views: neighbours.map(encodeView),
    live: 2 ** neighbours.length - 1,
    coin: side,
    after: encodeNode(after),
  })),
);

const failures = (kernel) =>
  vectorCases.filter(
    ({ word, views, live, coin, after }) => kernel(word, views, live, coin) !== after,
  );

describe.each(KERNELS)("the built kernel (%s)", (kernel) => {
  const built = async (options) =>
    bareBoard(await buildFirmware({ defaults: settingsFor(pico), kernel, ...options })).SN.k;

  test.each([true, false])("passes every vector (hooks: %s)", async (hooks) => {
    expect(failures(await built({ hooks }))).toEqual([]);
  });

  test("fails them with one wrong table entry", async () => {
    const tables = generateTables();
    tables.edges[0] ^= 1;
    expect(failures(await built({ hooks: false, tables })).length).toBeGreaterThan(0);
  });
});

test("the kernel equals the rules on a million neighbourhoods, damaged ones included", async () => {
  const kernel = bareBoard(await bundleFor(pico, true, undefined, "js")).SN.k;
  const native = bareBoard(await bundleFor(pico, true), { thumb: { strict: false } }).SN.k;
  const random = seeded("1", "kernel");
  const fired = Object.fromEntries(RULES.map((rule) => [rule, 0]));
  for (let run = 0; run < 1_000_000; run++) {
    const it = randomNeighbourhood(random);
    const expected = byTheRules(it, (node, neighbours) => {
      const outcome = activate(node, neighbours, () => it.coin);
      for (const rule of outcome.rules) fired[rule]++;
      return outcome.node;
    });
    const got = kernel(it.word, it.views, it.live, it.coin);
    if (got !== expected) expect(got, JSON.stringify(it)).toBe(expected);
    if (run % 5 === 0 && native(it.word, it.views, it.live, it.coin) !== expected)
      expect.fail(`The machine code differs on ${JSON.stringify(it)}`);
  }
  for (const rule of RULES) expect(fired[rule], rule).toBeGreaterThan(1000);
});

describe.skipIf(!ESPRUINO_BIN)("on the real interpreter (needs ESPRUINO_BIN)", () => {
  /** Gives the numbers of the cases that fail. A line a case keeps the interpreter's memory flat. */
  async function failuresOnEspruino(hooks, cases) {
    const bundle = await buildFirmware({ defaults: unwired(2), hooks });
    const lines = cases.map(
      ({ word, views, live, coin, after }) => `t(${word},[${views}],${live},${coin},${after});`,
    );
    const failed = [];
    for (let from = 0; from < lines.length; from += 100) {
      const check = `var n=${from},bad=[];function t(w,v,l,c,a){if(SN.k(w,new Int32Array(v),l,c)!==a)bad.push(n);n++}`;
      const script = [bundle, check, ...lines.slice(from, from + 100), "done(bad)"].join("\n");
      failed.push(...(await runOnEspruino(scratchFolder(), script)));
    }
    return failed;
  }

  test.each([true, false])("the built bundle passes every vector (hooks: %s)", async (hooks) => {
    const planted = { ...vectorCases[0], after: -1 };
    expect(await failuresOnEspruino(hooks, [planted, ...vectorCases])).toEqual([0]);
  });

  test("it equals the rules on 10,000 neighbourhoods, damaged ones included", async () => {
    const random = seeded("2", "kernel");
    const cases = Array.from({ length: 10_000 }, () => {
      const it = randomNeighbourhood(random);
      return {
        ...it,
        after: byTheRules(it, (node, neighbours) => activate(node, neighbours, () => it.coin).node),
      };
    });
    expect(await failuresOnEspruino(true, cases)).toEqual([]);
  });
});
