import type { Command } from "commander";
import { printable } from "../../text.ts";
import { examples, report } from "../command.ts";
import {
  failingOnApp,
  RIG_HELP,
  type RigOptions,
  withRigOptions,
  withSession,
} from "../rig-command.ts";

async function set(rig: string, text: string, options: RigOptions): Promise<void> {
  const { encodeJson, valueOfArgument } = await import("../../../hil/apps/json.ts");
  const { setAndFollow } = await import("../../../hil/apps/follow.ts");
  const setting = valueOfArgument(text);
  encodeJson(setting, "setting");
  await withSession(rig, options, async (session, flash) => {
    await session.start({ ...flash, asFound: true });
    const { holding, missed } = await setAndFollow(session, setting);
    report(options, {
      ok: missed.length === 0,
      json: { backend: session.bench.backend, seed: options.seed, setting, holding, missed },
      lines: () =>
        [
          ...(holding.length > 0
            ? [`${JSON.stringify(setting)} is set on ${holding.join(", ")}`]
            : []),
          ...(missed.length > 0 ? [`not seen to reach ${missed.join(", ")}`] : []),
        ].map(printable),
    });
  });
}

export function addSet(program: Command): void {
  const command = program
    .command("set")
    .argument("<rig>", RIG_HELP)
    .argument("<value>", "up to 72 bytes of JSON, or plain text");
  withRigOptions(command)
    .description("write the setting that the boards' app shares")
    .addHelpText(
      "after",
      examples("slopenet set rig.yaml 21", `slopenet set rig.yaml '{"limit":21}'`),
    )
    .action(failingOnApp(set));
}
