import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadApp } from "../../firmware/build/app/load.ts";
import { slopenet } from "../support/cli.ts";
import { appFile } from "./support.ts";

function appWith(body, files = {}) {
  const app = appFile(body, { "package.json": '{"type": "module"}' });
  for (const [name, text] of Object.entries(files)) {
    const path = join(dirname(app), name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  return app;
}

/** Each is written in one of the ways that Espruino's modules are. */
const MODULES = {
  "modules/Scale.js": `/* A comment. */
var C = { FACTOR: 010 };
function Scale(offset) { this.offset = offset; }
Scale.prototype.read = function () { return require("double")(C.FACTOR) + this.offset; };
exports.connect = function (offset) { return new Scale(offset); };`,
  "modules/double.js": "exports = function (n) { return 2 * n; };",
  "modules/room.min.js":
    'module.exports={size:function(){return require("Storage").read("room").length}}',
};

const USES_ALL = `const storage = require("Storage");
const scale = require("Scale").connect(100);
export default defineApp({
  setup() { storage.write("room", "attic"); },
  input: () => scale.read() + require("room").size(),
  wave: { up: (board) => board.input, fold: (a, b) => a + b },
});`;

const { ESPRUINO_BIN, ESPRUINO_RP2040, RP2040_BOOTROM } = process.env;

test.for([
  ["virtual", true],
  ["espruino", ESPRUINO_BIN],
  ["rp2040", ESPRUINO_RP2040 && RP2040_BOOTROM],
])(
  "built-in modules and files in modules/ run on the %s backend",
  async ([backend, has], { skip }) => {
    skip(!has, "needs its judge");
    const app = appWith(USES_ALL, {
      ...MODULES,
      "sum.yaml": "name: sum\nsteps:\n  - expect: stable\n  - { expect: output, equals: 121 }\n",
    });
    const scenario = join(dirname(app), "sum.yaml");
    const run = await slopenet([
      "test",
      scenario,
      "--rig",
      "line:1",
      "--backend",
      backend,
      "--app",
      app,
    ]);
    expect([run.status, run.stdout + run.stderr]).toEqual([0, expect.stringContaining("1 passed")]);
  },
);

test("an error in a module is placed by its file and line", async () => {
  const app = appWith('export default defineApp({ output: () => require("bad").run() })', {
    "modules/bad.js": 'exports.run = function () {\n\n  throw new Error("no");\n};',
  });
  const program = await loadApp(app);
  const thrown = await Promise.resolve().then(program.app.output).catch(program.describeError);
  expect(thrown).toBe("modules/bad.js:3: Error: no");
});

test("a package is still found in node_modules", async () => {
  const body = 'import { n } from "seven";\nexport default defineApp({ output: () => n })';
  const { app } = await loadApp(
    appWith(body, { "node_modules/seven/index.js": "export const n = 7" }),
  );
  expect(app.output()).toBe(7);
});

test.each([
  ['require("DHT22")', /app.ts:2:9: Could not find the module "DHT22".*modules\/DHT22.js/],
  ['require("https://localhost/a.js")', /nothing is downloaded/],
  ['import s from "Storage"; s.read()', /app.ts:2:\d+: Load .* with require\("Storage"\)/],
  ['require("Storage").read("a")', /app.ts:2: .*require\("Storage"\).read works only on a board/],
  ['require("broken")', /modules\/broken.js:2:\d+: /],
  ['require("trap")', /modules\/trap.js:2:\d+: Espruino has no Math.imul/],
  ['var name = "trap"; require(name)', /app.ts:2: .*Dynamic require of "trap"/],
])("%s is refused", async (line, message) => {
  const app = appWith(`${line};\nexport default defineApp({})`, {
    "modules/broken.js": "\nexports.a = ;",
    "modules/trap.js": "\nexports.a = Math.imul(2, 3);",
  });
  await expect(loadApp(app)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});
