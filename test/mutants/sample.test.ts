import { parse } from "acorn";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildEdited, HAS_COMPILER } from "./compiled.ts";
import { allMutants, KINDS, optionsFor, resultFor, sample } from "./generate.ts";
import { Runner } from "./runner.ts";
import { applied, sitesIn } from "./sites.ts";
import { classOf, readSurvivors, staleEntries } from "./survivors.ts";
import { CHECKS, trial } from "./trial.ts";

const builds = { native: await allMutants("native"), js: await allMutants("js") };
const { sound, mutants } = builds.native;

const inCode = (file, name, shape) => (mutant) =>
  mutant.file === file && mutant.name === name && mutant.shape === shape;

/** Each is found by the code that it replaces, and is too grave for its catch to depend on timing. */
const GRAVE = {
  "a coin that is shifted the wrong way": inCode("kernel.ts", "<< to >>", "8<<_"),
  "a frame with no stamp": inCode("turns.ts", "<< to >>", "_[21]<<24"),
  "a step that is not stored": inCode("node.ts", "dropped", "_[22]=_"),
  "a wrong state in a table": ({ id }) => id === "bitNumbers.2.1",
};
const GRAVE_IN_GLUE = {
  "bytes that are not handed over": inCode("glue.ts", "dropped", "_.set(_)"),
};

describe.for([
  ["native", { ...GRAVE, ...GRAVE_IN_GLUE }],
  ["js", GRAVE],
])("with the %s kernel", ([kernel, grave]) => {
  const { sound, mutants } = builds[kernel];
  const firstCheck = (code) => trial(code, "1", CHECKS.slice(0, 1));
  const found = Object.entries(grave).map(([what, isIt]) => [what, mutants.filter(isIt)]);

  test("sound firmware passes the first check", async () => {
    expect(await firstCheck(sound)).toEqual({ outcome: "survived" });
  });

  test.for(found)("it catches %s", async ([, [mutant, another]], { skip }) => {
    skip(!mutant || another !== undefined, "that code has been rewritten");
    skip(mutant.part === "compiled" && !HAS_COMPILER, "needs the compiler");
    expect(await resultFor(mutant, sound, firstCheck)).toMatchObject({ outcome: "caught" });
  });

  test("most of those mutants still exist. If not, choose others", () => {
    const left = found.filter(([, matches]) => matches.length === 1);
    expect(left.length).toBeGreaterThan(found.length / 2);
  });
});

test("only what is translated has compiled mutants, and the bundle has the rest", () => {
  const filesOf = (wanted) => mutants.filter(({ part }) => part === wanted).map(({ file }) => file);
  expect(filesOf("compiled")).toEqual(expect.arrayContaining(["kernel.ts", "entry.ts", "rows.ts"]));
  expect(filesOf("compiled")).not.toContain("board.ts");
  expect(filesOf("bundle")).toEqual(expect.arrayContaining(["glue.ts", "board.ts"]));
  expect(filesOf("bundle")).not.toContain("kernel.ts");
});

const variants = (code) => sitesIn(code).map((site) => applied(code, site));

test("operators, constants and statements are changed one at a time, and precedence is kept", () => {
  const valuesOf = (code) => variants(code).map((text) => new Function(`${text};return x`)());
  expect(valuesOf("var x=9-6/3")).toEqual([8, 6, 11, 9 - 7 / 3, 9 - 5 / 3, -9, 7.5, 6]);
  expect(valuesOf("var y=6,x=y /* a / b */ / y")).toContain(36);
  const dropped = sitesIn("a(),b&&c();x=(d(),e())").filter(({ kind }) => kind === "statement");
  expect(dropped.map(({ from, to }) => "a(),b&&c();x=(d(),e())".slice(from, to)).sort()).toEqual([
    "a()",
    "b&&c()",
    "c()",
    "d()",
    "x=(d(),e())",
  ]);
});

test("a mutant's id outlives new names and distant changes, but not a change beside it", () => {
  const idIn = (code) => sitesIn(code).find(({ name }) => name === "& to |").id;
  const id = idIn("function f(a,b){return g(a,b,a&255,b,a)}");
  expect(idIn("var z=7;\nfunction other(x, y) { return h(x, y, x & 255, y, x) }")).toBe(id);
  expect(idIn("function f(a,b){return g(a,b,a&127,b,a)}")).not.toBe(id);
  expect(new Set(mutants.map((mutant) => mutant.id)).size).toBe(mutants.length);
});

test("a sample has every kind, follows its seed, and holds the smaller samples", async () => {
  const ids = (seed, size) => sample(mutants, seed, size).map(({ id }) => id);
  const chosen = sample(mutants, "1", 330);
  expect(chosen).toHaveLength(330);
  expect([...new Set(chosen.map(({ kind }) => kind))]).toEqual(Object.keys(KINDS));
  expect(ids("1", 330).slice(0, 12)).toEqual(ids("1", 12));
  expect(ids("2", 12)).not.toEqual(ids("1", 12));
  for (const { part, build } of chosen)
    if (part === "bundle") parse(await build(), { ecmaVersion: "latest" });
});

const resultOfBuild = (build) => resultFor({ build }, sound, () => ({ outcome: "run" }));

test("a mutant that changes nothing, or that the build refuses, is not run", async () => {
  const ending = (text) => resultOfBuild(async () => `${sound};${text}`);
  expect(await ending("0")).toEqual({ outcome: "identical" });
  expect(await ending("new Map()")).toMatchObject({ outcome: "unbuilt" });
  await expect(resultOfBuild(() => Promise.reject(new Error("no disk")))).rejects.toThrow(
    "no disk",
  );
});

test.skipIf(!HAS_COMPILER)(
  "nor is one that compiles to the same bytes, or not at all",
  async () => {
    const startingWith = (text) =>
      resultOfBuild(() =>
        buildEdited(optionsFor("native"), (script) =>
          script.replace(/function enter\(.*\{/, `$&${text};`),
        ),
      );
    expect(await startingWith("0")).toEqual({ outcome: "identical" });
    expect(await startingWith("missing()")).toEqual({
      outcome: "unbuilt",
      detail: expect.stringContaining("missing"),
    });
  },
);

test("every listed survivor has a verdict and a reason", () => {
  for (const { verdict, reason } of readSurvivors().values()) {
    expect(["equivalent", "uncaught"]).toContain(verdict);
    expect(reason).toMatch(/\w.*\.$/);
  }
});

test("the list excuses only survivors, and its stale entries are reported", () => {
  const list = new Map(["a", "b", "c"].map((id) => [id, { verdict: "equivalent" }]));
  const results = [
    { id: "a", outcome: "survived" },
    { id: "b", outcome: "inconclusive" },
    { id: "d", outcome: "survived" },
  ];
  expect(results.map((result) => classOf(result, list))).toEqual([
    "equivalent",
    "inconclusive",
    "unlisted",
  ]);
  expect(staleEntries(list, results, results)).toEqual([
    'b is listed, but its outcome is "inconclusive"',
    "c is no longer a mutant",
  ]);
});

test("a trial that outlasts the wall-clock limit is ended, and is no catch", async () => {
  const runner = new Runner(1);
  onTestFinished(() => runner.close());
  expect(await runner.trial(sound, "1")).toMatchObject({ outcome: "timeout" });
});
