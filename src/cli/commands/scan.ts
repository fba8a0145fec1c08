import { randomBytes } from "node:crypto";
import { type Command, InvalidArgumentError } from "commander";
import { columns } from "../../../hil/rig/columns.ts";
import { counted, printable } from "../../text.ts";
import { examples, jsonOption, note, report, wholeNumber } from "../command.ts";
import { interruption } from "../interruption.ts";

interface Options {
  readonly out: string;
  readonly through?: string;
  readonly prune?: boolean;
  readonly baud?: number;
  readonly board?: string[];
  readonly json?: boolean;
}

function profileFile(file: string, earlier: string[] = []): string[] {
  if (/\.json$/i.test(file)) return [...earlier, file];
  throw new InvalidArgumentError("Give a .json profile. Built-in types are recognised unasked.");
}

async function run(ports: string[], options: Options): Promise<void> {
  const [{ scan }, { hostBinding }, { wallClock }, { endName }] = await Promise.all([
    import("../../../hil/scan/scan.ts"),
    import("../../../hil/backends/physical-ports.ts"),
    import("../../../hil/clock.ts"),
    import("../../../hil/rig/rig.ts"),
  ]);
  const { rig, changes, problems } = await scan({
    ...options,
    ports,
    profileFiles: options.board,
    binding: hostBinding,
    clock: wallClock,
    runId: randomBytes(3).toString("hex"),
    signal: interruption(),
    note,
  });
  const boards = rig.boards.map(({ name, profile, port, through = -1, serial, socket }) => ({
    name,
    type: profile.id,
    port,
    through: rig.boards[through]?.name,
    serial,
    socket,
  }));
  const wires = rig.wires.map((wire) => wire.map((end) => endName(rig, end)));
  const section = (title: string, rows: string[][]): string[] =>
    rows.length > 0 ? [title, ...columns(rows.map((row) => ["", ...row]))] : [];
  const ok = problems.length === 0;
  report(options, {
    ok,
    json: { ok, file: options.out, boards, wires, changes, problems },
    lines: () => [
      ...section(
        `${counted(boards.length, "board")}:`,
        boards.map(({ name, type, port, through, serial, socket }) => [
          name,
          type,
          port ?? `through ${through}`,
          serial ? `chip ${serial}` : "",
          socket ? `socket ${socket}` : "",
        ]),
      ),
      ...section(
        `${counted(wires.length, "link")}:`,
        wires.map(([a, b]) => [a, "to", b]),
      ),
      ...section(
        "Changes to the rig file:",
        changes.map((text) => [text]),
      ),
      ...section(
        `${counted(problems.length, "problem")}:`,
        problems.map(({ text }) => [text]),
      ),
      printable(
        ok
          ? `${options.out} describes this rig. Next: slopenet ${options.through ? "watch" : "flash"} ${options.out}`
          : `The rig file is ${options.out}. Scan again once the problems are mended.`,
      ),
    ],
  });
  if (problems.some(({ kind }) => kind === "unreachable")) process.exitCode = 3;
}

export function addScan(program: Command): void {
  program
    .command("scan")
    .argument(
      "[ports...]",
      "scan only these (default: the rig file's, and those with a board's USB id and maker)",
    )
    .description("find boards and their wiring, and write a rig file")
    .option("--out <file>", "the rig file to write, or to compare with and update", "rig.yaml")
    .option("--through <port>", "open only this port, and find the other boards over the links")
    .option("--prune", "drop the file's boards and wires that are not found")
    .option(
      "--baud <rate>",
      "the consoles' speed (default: 115200, then 9600)",
      wholeNumber(100, 9_999_999),
    )
    .option("--board <file>", "a .json profile of your own; may be repeated", profileFile)
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "slopenet scan",
        "slopenet scan /dev/ttyUSB0 /dev/ttyUSB1 --out esp32.yaml",
        "slopenet scan COM3 COM12 tcp://127.0.0.1:3001",
        "slopenet scan --through /dev/ttyACM0 --out site.yaml",
      ),
    )
    .action(run);
}
