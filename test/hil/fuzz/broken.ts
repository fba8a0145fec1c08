import { readFile } from "node:fs/promises";
import { buildFirmware } from "../../../firmware/build/build.ts";
import { profileFor } from "../../../hil/rig/profile.ts";
import { settingsFor } from "../../../hil/rig/rig.ts";

/** A Pico bundle with one piece of one runtime file replaced. */
export function firmwareWith(file, right, wrong) {
  const mutation = {
    name: "mutation",
    setup(build) {
      build.onLoad({ filter: new RegExp(`runtime.${file}$`) }, async ({ path }) => {
        const source = await readFile(path, "utf8");
        if (!source.includes(right)) throw new Error(`${file} no longer holds ${right}`);
        return { contents: source.replace(right, wrong), loader: "ts" };
      });
    },
  };
  const defaults = settingsFor(profileFor("PICO_R1_3"));
  return buildFirmware({ defaults, hooks: true, plugins: [mutation] });
}

/** Elects as it should, until corruption leaves a countdown with years to run. */
export const deafAfterCorruption = () =>
  firmwareWith(
    "node.ts",
    "Math.min((R[Reg.Listen] - 1) & 15, heardPorts ? 2 : 15)",
    "R[Reg.Listen] - 1",
  );
