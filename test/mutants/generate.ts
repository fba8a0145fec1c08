/** Mutants of the firmware's runtime and tables, and seeded samples of them. */
import { SourceMap } from "node:module";
import { basename } from "node:path";
import { transform } from "esbuild";
import { buildFirmware } from "../../firmware/build/build.ts";
import { forOldestEspruino } from "../../firmware/build/repairs/oldest.ts";
import { findTraps } from "../../firmware/build/traps/find.ts";
import { NATIVE_MARK } from "../../firmware/format/settings.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { seeded } from "../../src/random.ts";
import { generateTables } from "../../src/tables/generate.ts";
import { compiledMutants, Uncompilable } from "./compiled.ts";
import { applied, sitesIn } from "./sites.ts";

/** Each kind's share of a sample. By their numbers alone, most mutants would be of the tables. */
export const KINDS = { operator: 1 / 3, constant: 1 / 3, statement: 1 / 6, table: 1 / 6 };

export const optionsFor = (kernel) => ({
  defaults: settingsFor(profileFor("PICO_R1_3")),
  hooks: true,
  kernel,
});

/** The source map is of esbuild's output, so that is what is changed. `finish` does the rest of the build. */
async function soundBuild(options) {
  let outputs;
  const keep = ({ outputFiles }) => {
    outputs = outputFiles;
  };
  const plugins = [{ name: "map", setup: (build) => build.onEnd(keep) }];
  const sound = await buildFirmware({ ...options, plugins });
  const output = (suffix) => outputs.find(({ path }) => path.endsWith(suffix)).text;
  const code = output(".js").trimEnd();
  const finish = (text) =>
    (options.kernel === "native" ? NATIVE_MARK : "") + forOldestEspruino(text);
  if (finish(code) !== sound) throw new Error("The build has a last step that mutants would lack.");
  return { sound, code, finish, map: new SourceMap(JSON.parse(output(".map"))) };
}

function bundleMutants({ code, finish, map }) {
  return sitesIn(code).flatMap((site) => {
    const { originalSource = "", originalLine, originalColumn } = map.findEntry(0, site.at);
    if (!/firmware[/\\](runtime|native)[/\\]/.test(originalSource)) return [];
    const { id, kind, name, shape } = site;
    const file = basename(originalSource);
    const text = `${file}:${originalLine + 1}:${originalColumn + 1} ${name}`;
    const build = async () => finish(applied(code, site));
    return [{ id, part: "bundle", kind, file, name, shape, text, build }];
  });
}

/** One bit of one entry, up to the highest that any entry of that table has. */
function tableMutants(options) {
  return Object.entries(generateTables()).flatMap(([name, table]) => {
    const bits = 32 - Math.clz32(table.reduce((all, entry) => all | entry));
    return Array.from({ length: table.length * bits }, (_, n) => {
      const [entry, bit] = [Math.floor(n / bits), n % bits];
      const build = () => {
        const tables = generateTables();
        tables[name][entry] ^= 1 << bit;
        return buildFirmware({ ...options, tables });
      };
      const text = `${name}[${entry}], bit ${bit} flipped`;
      return { id: `${name}.${entry}.${bit}`, part: "tables", kind: "table", text, build };
    });
  });
}

/** The sound bundle, as it is flashed, and every mutant of it. */
export async function allMutants(kernel) {
  const options = optionsFor(kernel);
  const built = await soundBuild(options);
  const compiled = kernel === "native" ? await compiledMutants(options) : [];
  const mutants = [...compiled, ...bundleMutants(built), ...tableMutants(options)];
  return { sound: built.sound, mutants };
}

/**
 * Each mutant draws its own lot, so a change to the firmware leaves the rest of the sample as it was.
 * The kinds take turns, so a run that is cut short has still covered a smaller sample.
 */
export function sample(mutants, seed, size) {
  return Object.entries(KINDS)
    .flatMap(([kind, share]) =>
      mutants
        .filter((mutant) => mutant.kind === kind)
        .map((mutant) => ({ mutant, lot: seeded(seed, mutant.id)() }))
        .sort((a, b) => a.lot - b.lot)
        .slice(0, Math.round(size * share))
        .map(({ mutant }, rank) => ({ mutant, turn: (rank + 0.5) / share })),
    )
    .sort((a, b) => a.turn - b.turn)
    .map(({ mutant }) => mutant);
}

/** The names stay, since esbuild would choose new ones by how often each letter occurs. */
const minified = async (code) =>
  (await transform(code, { minifySyntax: true, minifyWhitespace: true })).code;

/** Builds a mutant, and gives what `run` makes of its code if it is worth running. */
export async function resultFor({ build }, sound, run) {
  const code = await build().catch((error) => {
    if (error instanceof Uncompilable) return error;
    throw error;
  });
  const problem = code instanceof Uncompilable ? code.message : findTraps(code)[0]?.problem;
  if (problem) return { outcome: "unbuilt", detail: problem };
  return (await minified(code)) === (await minified(sound)) ? { outcome: "identical" } : run(code);
}
