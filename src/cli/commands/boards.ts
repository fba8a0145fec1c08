import type { Command } from "commander";
import { columns } from "../../../hil/rig/columns.ts";
import type { BoardProfile } from "../../../hil/rig/profile.ts";
import { examples, jsonOption, report } from "../command.ts";

function row({ id, name, uarts }: BoardProfile): string[] {
  const links = uarts.map(({ device, tx, rx, path }) => (path ? device : `${device} ${tx}/${rx}`));
  return [id, name, links.join(", ")];
}

export function addBoards(program: Command): void {
  program
    .command("boards")
    .argument("[type]", "print this type's profile, or check a .json profile of your own")
    .description("list the board types and their free UARTs")
    .addOption(jsonOption())
    .addHelpText("after", examples("slopenet boards", "slopenet boards ESP32 > my-board.json"))
    .action(async (type: string | undefined, options: { json?: boolean }) => {
      const { builtInProfiles, profileFor, REFUSED_TYPES } = await import(
        "../../../hil/rig/profile.ts"
      );
      if (type !== undefined) {
        const json = profileFor(type);
        return report(options, { ok: true, json, lines: () => [JSON.stringify(json, null, 2)] });
      }
      const boards = builtInProfiles();
      const refused = [...REFUSED_TYPES].map(([id, reason]) => ({ id, reason }));
      report(options, {
        ok: true,
        json: { boards, refused },
        lines: () => [
          ...columns([["Type", "Board", "Free UARTs, with TX/RX"], ...boards.map(row)]),
          "",
          "No free UART:",
          ...columns([...REFUSED_TYPES]),
        ],
      });
    });
}
