/** Chooses a board's agent by the format that its firmware reports. */
import { appLayout } from "../../firmware/format/app.ts";
import { registerCount } from "../../firmware/format/registers.ts";
import { RigError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";
import type { Description } from "../cable/describe.ts";
import type { Mailbox } from "../cable/mailbox.ts";
import type { BoardConsole } from "../console/board-console.ts";
import type { BoardAgent } from "./agent.ts";
import { Format1Agent } from "./format1/console-agent.ts";
import { Format1LinkAgent } from "./format1/link-agent.ts";
import { type Identity, OLDEST_FOR_FIRST_BUILDS } from "./identity.ts";
import type { AppInfo } from "./status.ts";

/** Boards keep the firmware that they were given, so a format that was released stays in this list. */
const AGENTS = new Map([[1, Format1Agent]]);
const LINK_AGENTS = new Map([[1, Format1LinkAgent]]);

/** Refuses a board whose program this host cannot talk to. */
export function agentFor(console: BoardConsole, identity: Identity): BoardAgent {
  const { firmware, espruino, misbuilt } = identity;
  if (misbuilt) {
    throw new RigError(
      `its Espruino is ${printable(espruino)}, and the build of slopenet that it holds needs ${OLDEST_FOR_FIRST_BUILDS} or later. Run \`slopenet flash\` for one that runs there.`,
    );
  }
  const Agent = firmware && AGENTS.get(firmware.format);
  if (Agent && firmware.ports === console.board.profile.uarts.length)
    return new Agent(console, firmware.hooks, firmware.kernel);
  const thrown = console.recentText.findLast((line) => line.includes("Uncaught"));
  const problem = firmware
    ? "it runs another version of slopenet"
    : "slopenet is not running on it";
  throw new RigError(thrown ? `${problem}: ${thrown}` : `${problem}. Run \`slopenet flash\`.`);
}

/** The same for a board that is reached over the links, and should have so many ports. */
export function linkAgentFor(
  mailbox: Mailbox,
  index: number,
  ports: number,
  description: Description,
): BoardAgent {
  const Agent = LINK_AGENTS.get(description.format);
  if (Agent && description.ports === ports) return new Agent(mailbox, { ...description, index });
  throw new RigError("it runs another version of slopenet. Run `slopenet flash`.");
}

/** For a board that has not yet said what it runs: the format that this host builds, without hooks. */
export function presumedAgent(console: BoardConsole): BoardAgent {
  return new Format1Agent(console, false, "js");
}

/** The size of memory in the format that this host builds, for checks made before any board is asked. */
export function memoryWords(ports: number): number {
  return registerCount(ports);
}

/** Whether boards with these apps, or with none, send frames of the same shape. */
export function framesFit(a: AppInfo | undefined, b: AppInfo | undefined): boolean {
  return (a && appLayout(a).viewWords) === (b && appLayout(b).viewWords);
}
