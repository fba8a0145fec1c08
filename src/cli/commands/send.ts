import type { Command } from "commander";
import type { Session } from "../../../hil/session.ts";
import { InputError } from "../../errors.ts";
import { printable } from "../../text.ts";
import { examples, report } from "../command.ts";
import {
  failingOnApp,
  RIG_HELP,
  type RigOptions,
  withRigOptions,
  withSession,
} from "../rig-command.ts";

interface Options extends RigOptions {
  readonly to: string;
}

/** A board's name comes before the two words. */
function recipient({ boards }: Session, to: string): number | "leader" | "all" {
  const board = boards.findIndex(({ name }) => name === to);
  if (board >= 0) return board;
  if (to === "leader" || to === "all") return to;
  const names = boards.map(({ name }) => name).join(", ");
  throw new InputError(
    printable(`There is no board "${to}". Give all, leader or one of ${names}.`),
  );
}

async function send(rig: string, text: string, options: Options): Promise<void> {
  const { encodeJson, valueOfArgument } = await import("../../../hil/apps/json.ts");
  const { sendAndFollow } = await import("../../../hil/apps/follow.ts");
  const message = valueOfArgument(text);
  encodeJson(message, "message");
  await withSession(rig, options, async (session, flash) => {
    const to = recipient(session, options.to);
    await session.start({ ...flash, asFound: true });
    const { taken, delivered, missed } = await sendAndFollow(session, to, message);
    const ok = taken && !missed?.length;
    const { backend } = session.bench;
    report(options, {
      ok,
      json: { backend, seed: options.seed, message, to: options.to, taken, delivered, missed },
      lines: () => {
        if (!taken) return ["not sent: the board's queue is full"];
        if (!delivered) return ["sent; boards without hooks do not say whether it arrived"];
        return [
          ...(delivered.length > 0 ? [`delivered to ${delivered.join(", ")}`] : []),
          ...(missed?.length ? [`not seen to reach ${missed.join(", ")}`] : []),
        ].map(printable);
      },
    });
  });
}

export function addSend(program: Command): void {
  const command = program
    .command("send")
    .argument("<rig>", RIG_HELP)
    .argument("<message>", "up to 72 bytes of JSON, or plain text");
  withRigOptions(command)
    .description("send a message to the boards' app")
    .option("--to <board>", "a board's name, leader or all", "all")
    .addHelpText(
      "after",
      examples(`slopenet send rig.yaml '{"alarm":true}'`, "slopenet send rig.yaml open --to hall"),
    )
    .action(failingOnApp(send));
}
