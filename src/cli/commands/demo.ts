import type { Command } from "commander";
import type { Picture } from "../../../hil/observe/picture.ts";
import { duration } from "../../text.ts";
import { examples, jsonOption, report, seedOption } from "../command.ts";
import { type RigOptions, withSession } from "../rig-command.ts";

async function demo(options: RigOptions): Promise<void> {
  const { boardView } = await import("../board-view.ts");
  const { startDiff } = await import("../../../hil/diff/live.ts");
  const { describeReport } = await import("../../trace/report.ts");
  const out = options.json ? process.stderr : process.stdout;
  const say = (line: string): unknown => out.write(`\n${line}\n`);
  await withSession(
    "ring:6",
    { ...options, paced: process.stdout.isTTY && !options.json },
    async (session) => {
      const settle = async (): Promise<Picture> => {
        const view = boardView(out);
        session.onPicture = view.show;
        try {
          const picture = await session.untilStable(session.patienceMs);
          return picture.stable ? await session.watch(1000) : picture;
        } finally {
          session.onPicture = undefined;
          view.finish();
        }
      };

      say("1. Building the firmware and flashing a ring of six virtual Picos. Times are modelled.");
      await session.start();
      const diff = await startDiff(session, options);
      say("2. The boards are identical and have no names. They elect a leader.");
      const elected = await settle();
      const [leader] = elected.leaders;
      say(`3. Cutting the power to the leader, board ${leader}.`);
      await session.inject.setPower(
        elected.boards.findIndex(({ name }) => name === leader),
        false,
      );
      const recovered = await settle();
      if (recovered.stable)
        say(`The boards took ${duration(recovered.detectionMs)} of that to notice the loss.`);

      say("4. Every step that the boards took was replayed through the reference simulator.");
      const checked = await diff.finish();
      out.write(`${describeReport(checked).join("\n")}\n`);

      report(options, {
        ok: elected.stable && recovered.stable && checked.verdict === "match",
        json: {
          backend: session.bench.backend,
          seed: options.seed,
          electionMs: elected.ms,
          verdict: checked.verdict,
          steps: checked.steps,
          recoveryMs: recovered.ms,
          leaders: [leader, ...recovered.leaders],
        },
        lines: () => [],
      });
    },
  );
}

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("flash a ring of virtual boards, elect a leader, cut its power, recover and diff")
    .addOption(seedOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("slopenet demo --seed 7"))
    .action(demo);
}
