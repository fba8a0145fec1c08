import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { afterAll, expect, test } from "vitest";
import { bundleForEspruino } from "../../firmware/build/bundle.ts";
import { InputError } from "../../src/errors.ts";

const root = mkdtempSync(join(tmpdir(), "slopenet-bundle-"));
afterAll(() => rmSync(root, { recursive: true }));

/** Bundles main.ts out of a new folder that holds `files`. */
function bundle(files, options = {}) {
  const folder = mkdtempSync(join(root, "app-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return bundleForEspruino({ entry: join(folder, "main.ts"), ...options });
}

async function refusal(files) {
  const error = await bundle(files).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

test("the output is one minified ASCII expression and nothing else", async () => {
  const code = await bundle({
    "main.ts": '/*! licence */ import { name } from "./name.ts";\nprint(name as string);',
    "name.ts": 'export const name = "café";',
  });
  expect(code).toMatch(/^\(\(\)=>\{var (\w)="caf\\xE9";print\(\1\);\}\)\(\);$/);
});

test("a tsconfig.json beside the source changes nothing", async () => {
  const files = { "main.ts": "class A { x = 1 } print(new A());" };
  const tsconfig = '{"compilerOptions":{"strict":true,"useDefineForClassFields":true}}';
  expect(await bundle({ ...files, "tsconfig.json": tsconfig })).toBe(await bundle(files));
});

test("defines and plugins supply values", async () => {
  const tables = {
    name: "tables",
    setup(build) {
      build.onResolve({ filter: /^tables$/ }, ({ path }) => ({ path, namespace: "made" }));
      build.onLoad({ filter: /./, namespace: "made" }, () => ({ contents: "export default 40" }));
    },
  };
  const code = await bundle(
    { "main.ts": 'import size from "tables"; globalThis.total = size + PORTS;' },
    { define: { PORTS: "2" }, plugins: [tables] },
  );
  expect(runInNewContext(`${code}total`)).toBe(42);
});

test.each([
  ["as written", (text) => text],
  ["with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("every trap is listed at its place in a source %s", async (_name, save) => {
  const message = await refusal({
    "main.ts": save('import { mix } from "./mix.ts";\n\nprint(mix(1), new Set<number>());\n'),
    "mix.ts": save("export function mix(x: number): number {\n  return Math.imul(x, 3);\n}\n"),
  });
  expect(message.split("\n")).toEqual([
    expect.stringMatching(/^Cannot build .*main\.ts for Espruino \(2 problems\):$/),
    expect.stringMatching(/mix\.ts:2:10: Espruino has no Math\.imul\. Keep/),
    expect.stringMatching(/main\.ts:3:19: Espruino has no Set\. Use/),
  ]);
});

test("a private field is reported once, where it is declared", async () => {
  const message = await refusal({ "main.ts": "class A {\n  #x = 1;\n}\nprint(new A());" });
  expect(message).toMatch(/\(1 problem\):\n.*main\.ts:2:3: .*#private/);
});

test.each([
  ["default arguments", "print((a = 1) => a);"],
  ["rest arguments", "print((...a) => a);"],
  ["destructuring", "const { a } = print; print(a);"],
  ["array spread", "print([...print()]);"],
  ["generator functions", "print(function* () {});"],
  ["async functions", "print(async () => {});"],
])("%s are refused by name", async (name, source) => {
  const message = await refusal({ "main.ts": `\n${source}` });
  expect(message).toMatch(new RegExp(`main\\.ts:2:\\d+: Espruino cannot run ${name}`));
});

test.each([
  ["a syntax error", { "main.ts": "\nlet = = 1" }, /main\.ts:2:7: Unexpected "="/],
  ["a missing import", { "main.ts": 'import "./gone.ts";' }, /main\.ts:1:8: Could not resolve/],
  ["a missing entry", {}, /Could not resolve ".*main\.ts"/],
  ["a board's own module", { "main.ts": 'require("Storage");' }, /global\.require/],
  ["a regular expression beyond ASCII", { "main.ts": "print(/é/);" }, /main\.ts:1:7: .*bytes/],
])("%s is an input error", async (_name, files, expected) => {
  expect(await refusal(files)).toMatch(expected);
});

test("control characters from the source do not reach the terminal", async () => {
  expect(await refusal({ "main.ts": 'import "./\\x1b[2J";' })).not.toContain("\x1b");
});
