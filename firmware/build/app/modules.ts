/** `require("name")` in an app: a module built into the board, or a file in `modules/` beside the app. */
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { OnResolveResult, Plugin } from "esbuild";
import { describeMissing } from "../bundle.ts";

/** The libraries in Espruino's source. Each type of board has some of them. */
const BUILT_IN = (
  "CC3000 ESP8266 Flash NetworkJS Storage TelnetServer WIZnet Wifi crypto dgram fs heatshrink " +
  "http neopixel net tensorflow timer tls tv"
).split(" ");
const ENDINGS = [".js", ".min.js", ".ts", ""];
const NAME = /^\w[\w.-]*$/;

/** `SN_HOST` for an app on the host, which may hold a built-in module and cannot call it. */
export const HOST_MODULES = {
  require: (name: string): object =>
    new Proxy(
      {},
      {
        get: (_, member) => () => {
          throw new Error(`require("${name}").${String(member)} works only on a board`);
        },
      },
    ),
};

/** The `pluginData` of a file that was found in `modules/`. */
export const IS_MODULE = Symbol("module");

/** On Espruino a module may also assign to `exports` itself. */
export function withOwnExports(source: string): string {
  const assigns = /(^|[;{}])\s*exports\s*=[^=]/m.test(source) && !source.includes("module.exports");
  return assigns ? `${source}\n;module.exports=exports` : source;
}

const refusal = (text: string): OnResolveResult => ({ errors: [{ text }] });

function moduleFile(folder: string, name: string): string | undefined {
  return ENDINGS.map((ending) => join(folder, "modules", name + ending)).find(
    (file) => existsSync(file) && statSync(file).isFile(),
  );
}

/** @param folder the app's. Names that are neither kind are left to `node_modules`. */
export function modules(folder: string): Plugin {
  const again = Symbol("asked again");
  return {
    name: "modules",
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, async ({ path, pluginData, ...asker }) => {
        const { importer, kind, resolveDir } = asker;
        const inPackage = relative(folder, resolveDir).split(sep).includes("node_modules");
        if (pluginData === again || inPackage) return undefined;
        const required = kind === "require-call";
        if (required && BUILT_IN.includes(path)) return { path, namespace: "built-in" };
        const file = NAME.test(path) ? moduleFile(folder, path) : undefined;
        if (required && file) return { path: realpathSync(file), pluginData: IS_MODULE };
        const found = await build.resolve(path, { importer, kind, resolveDir, pluginData: again });
        if (found.errors.length === 0 && !found.external) return undefined;
        if (file || BUILT_IN.includes(path))
          return refusal(`Load an Espruino module with require("${path}"), not with import.`);
        // esbuild leaves a URL to be loaded at run time. Other names fail later, unless they are in a `try`.
        return found.external ? refusal(describeMissing(path)) : undefined;
      });
      // A plain `require` would be bundled in its turn.
      build.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
        contents: `module.exports=(typeof SN_HOST=="object"?SN_HOST:global).require("${path}")`,
      }));
    },
  };
}
