import type { Command } from "commander";
import type { RemoveResult } from "../../../hil/flash/remove.ts";
import { printable } from "../../text.ts";
import { examples, jsonOption, report } from "../command.ts";
import { backupsOption, withSession } from "../rig-command.ts";

interface Options {
  readonly backups: string;
  readonly restore: boolean;
  readonly json?: boolean;
}

function describe({ name, removed, restored, error }: RemoveResult): string {
  const back = restored ? `, and its own boot code is back from ${restored}` : "";
  const done = removed ? `slopenet is removed${back}` : "slopenet was not on it";
  return printable(`board ${name}: ${error ? `FAILED: ${error}` : done}`);
}

async function remove(rig: string, options: Options): Promise<void> {
  const { removeAll } = await import("../../../hil/flash/remove.ts");
  await withSession(rig, { seed: "0" }, async (session) => {
    const boards = await removeAll(session.consoles, options.restore ? options.backups : undefined);
    report(options, {
      ok: true,
      json: { backend: session.bench.backend, boards },
      lines: () => boards.map(describe),
    });
    if (boards.some((board) => !board.ok)) process.exitCode = 3;
  });
}

export function addRemove(program: Command): void {
  program
    .command("remove")
    .description("take slopenet off every board, and put back the boot code that it replaced")
    .argument("<rig>", "a rig file")
    .addOption(backupsOption())
    .option("--no-restore", "put nothing back")
    .addOption(jsonOption())
    .addHelpText("after", examples("slopenet remove rig.yaml"))
    .action(remove);
}
