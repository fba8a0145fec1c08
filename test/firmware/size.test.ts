import { describe, expect, test } from "vitest";
import { buildFirmware } from "../../firmware/build/build.ts";
import { kernelsFor } from "../../hil/flash/build-plan.ts";
import { imageOf, PROGRAM_FILE } from "../../hil/flash/image.ts";
import { builtInProfiles } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { scratchFolder } from "../support/cli.ts";
import { ESPRUINO_BIN, runOnEspruino, unwired } from "../support/espruino.ts";

const linkable = builtInProfiles().filter((profile) => profile.uarts.length > 0);

test.each(linkable)("the bundles for $id keep to their limits", async (profile) => {
  for (const kernel of kernelsFor(profile)) {
    const size = async (hooks, relay) =>
      (await buildFirmware({ defaults: settingsFor(profile), kernel, hooks, relay })).length;
    expect(await size(true, true)).toBeLessThanOrEqual(16_000);
    expect(await size(true, false)).toBeLessThanOrEqual(10_000);
    expect(await size(false, false)).toBeLessThanOrEqual(7000);
  }
});

describe.skipIf(!ESPRUINO_BIN)("on the real interpreter (needs ESPRUINO_BIN)", () => {
  test.each([
    [2, false, 900],
    [6, false, 950],
    [2, true, 1450],
    [6, true, 1450],
  ])(
    "with %i ports, hooks and relay %s it takes at most %i variables",
    async (ports, relay, most) => {
      const { program, loader } = imageOf(
        await buildFirmware({ defaults: unwired(ports), hooks: true, relay }),
        unwired(ports),
      );
      const folder = scratchFolder();
      const encoded = Buffer.from(program, "latin1").toString("base64");
      await runOnEspruino(
        folder,
        `require("Storage").write("${PROGRAM_FILE}",atob("${encoded}"));done(0)`,
      );
      const script = `var m=process.memory().usage;${loader};done([SN.v[1],process.memory().usage-m])`;
      const [running, variables] = await runOnEspruino(folder, script);
      console.log(`${ports} ports: ${variables} variables`);
      expect(running).toBe(ports);
      expect(variables).toBeLessThanOrEqual(most);
    },
  );
});
