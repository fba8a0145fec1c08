/** The C++ from which an image is compiled. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { PACKAGE_ROOT } from "../../../src/package-root.ts";
import type { Tables } from "../../../src/tables/format.ts";
import { generateTables } from "../../../src/tables/generate.ts";
import { type AppConstants, appConstants } from "../../format/app.ts";
import { Action, Box, Exchange } from "../../format/exchange.ts";
import { Packing } from "../../format/packing.ts";
import { translate } from "./translate.ts";

export const NATIVE_FOLDER: string = join(PACKAGE_ROOT, "firmware", "native");

/** An image is compiled for a kind of frame, and not for the sizes of its payloads, so one serves every app. */
export const IMAGE_NAMES = [
  ...(["plain", "app", "wide"] as const)
    .flatMap((frames) => [frames, `${frames}-hooks` as const])
    .flatMap((name) => [name, `${name}-norelay` as const]),
  "unpacker" as const,
];
export type ImageName = (typeof IMAGE_NAMES)[number];

/** The members of `APP` that the code reads from its tables, a byte each. */
const APP_SIZES = [
  ...["down", "up", "state", "inherits", "upAt", "resultAt", "banksAt", "keptAt", "handedAt"],
  ...["handedWords", "viewWords", "leastBytes", "fillMask", "bufferWords"],
  ...["pieces", "pieceWords", "assemblyWords"],
] as (keyof AppConstants)[];

/** What follows the code. The widest items come first, so that all are aligned. */
export function tablesAfterCode(
  tables: Tables,
  app: AppConstants,
): [string, Tables[keyof Tables]][] {
  const sizes = Uint8Array.from(app.on ? APP_SIZES : [], (name) => Number(app[name]));
  return Object.entries({ ...tables, sizes }).sort(
    ([, a], [, b]) => b.BYTES_PER_ELEMENT - a.BYTES_PER_ELEMENT,
  );
}

function tableMembers(): string[] {
  let offset = 0;
  return tablesAfterCode(generateTables(), appConstants(undefined)).map(([name, table]) => {
    const type = { 1: "Byte", 2: "unsigned short", 4: "int" }[table.BYTES_PER_ELEMENT];
    const member = `INLINE auto ${name}() { return (const ${type} *)(tables + ${offset}); }`;
    offset += table.byteLength;
    return member;
  });
}

function enumsOf(enums: Record<string, object>): string[] {
  return Object.entries(enums).map(([name, members]) => {
    const numbers = Object.entries(members).filter(([, value]) => typeof value === "number");
    return `namespace ${name} { constexpr int ${numbers.map((pair) => pair.join(" = ")).join(", ")}; }`;
  });
}

/** What the names that differ between builds stand for. */
function definesFor(image: ImageName): Record<string, string> {
  const [frames, ...traits] = image.split("-");
  const fixed = Object.entries(appConstants(undefined)).map(([name, value]) => [name, `${value}`]);
  const read = APP_SIZES.filter((name) => frames === "wide" || !/piece|assembly/.test(name));
  const app =
    frames === "plain" ? [] : [["on", "true"], ...read.map((name) => [name, `app_${name}`])];
  return {
    HOOKS: String(traits.includes("hooks")),
    RELAY: String(!traits.includes("norelay")),
    NATIVE: "true",
    ...Object.fromEntries([...fixed, ...app].map(([name, value]) => [`APP.${name}`, value])),
  };
}

const header = (name: string): string => readFileSync(join(NATIVE_FOLDER, `${name}.hpp`), "utf8");

/** The runtime as one script, with only the branches that this image takes. */
export async function scriptOf(image: ImageName): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(NATIVE_FOLDER, "entry.ts")],
    bundle: true,
    format: "esm",
    minifySyntax: true,
    external: ["slopenet:*"],
    define: definesFor(image),
    write: false,
    logLevel: "silent",
  });
  return outputFiles[0].text.replace(/^(import|export) [^;]*;/gm, "");
}

export type ScriptEdit = (script: string) => string;

export async function sourceOf(image: ImageName, edit: ScriptEdit = String): Promise<string> {
  if (image === "unpacker") return [...enumsOf({ Packing }), header("unpack")].join("\n");
  const script = edit(await scriptOf(image));
  const board = header("board");
  const constants = [
    ...tableMembers(),
    ...APP_SIZES.map((name, index) => `INLINE int app_${name}() { return sizes()[${index}]; }`),
  ].join("\n");
  const afterOwn = board.slice(board.indexOf("// The runtime's names"));
  const provided = new Set(`${afterOwn}${constants}`.match(/(?<=INLINE \w+ )\w+/g));
  return [
    `constexpr bool WIDE = ${image.startsWith("wide")};`,
    ...enumsOf({ Action, Box, Exchange }),
    header("lists"),
    board,
    `struct Runtime : Board {\n${constants}\n${translate(script, "enter", provided)}\n};`,
    "START(Runtime)\n",
  ].join("\n");
}
