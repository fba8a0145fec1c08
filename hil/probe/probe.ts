/** Puts made-up cases to the kernel on running boards, and holds its answers to the readable rules. */

import { formatNode } from "../../src/protocol/notation.ts";
import { type Random, shuffle } from "../../src/random.ts";
import { counted } from "../../src/text.ts";
import type { StoredNode, WrongAnswer } from "../agent/agent.ts";
import type { Session } from "../session.ts";

const RANDOM_CASES = 1500;
const MOST_CASES_A_LINE = 10;
/** A case keeps a Pico from its links for up to 20 ms, so a line takes at most a quarter of the dead time. */
const MS_OF_T_A_CASE = 5;

function describe({ before, views, coin, given, expected }: WrongAnswer): string {
  const seen = views.map((view) => (view ? formatNode(view) : "-"));
  const text = (stored: StoredNode | undefined): string =>
    stored ? `${formatNode(stored.node)} (word ${stored.word})` : "no number";
  return (
    `takes ${text(before)} with views [${seen.join(" ")}] and coin ${coin} ` +
    `to ${text(given)}, where the rules give ${text(expected)}`
  );
}

/**
 * The running boards share the cases, and get through as many as they can in `ms`. The kernel changes
 * no register, so their election goes on meanwhile.
 */
export async function probeKernel(
  session: Session,
  random: Random,
  ms: number,
): Promise<{ ok: boolean; text: string }> {
  const cases = session.boards[0].agent.kernelCases(random, RANDOM_CASES);
  shuffle(random, cases);
  const all = cases.length;
  const running = session.boards.filter((board) => board.running);
  if (running.length === 0) return { ok: false, text: "no board is running" };
  const { clock } = session.bench;
  const fitting = Math.ceil(session.leases.periodMs / MS_OF_T_A_CASE);
  const casesALine = Math.min(MOST_CASES_A_LINE, fitting);
  const deadline = clock.now() + ms;
  do {
    const answers = await session.leases.keepIfSlow(() =>
      Promise.all(
        running.map(async ({ agent, name }) => {
          const wrong = await agent.probeKernel(cases.splice(0, casesALine));
          return wrong && `board ${name} ${describe(wrong)}`;
        }),
      ),
    );
    const wrong = answers.find((answer) => answer !== undefined);
    if (wrong) return { ok: false, text: wrong };
    await session.poll();
  } while (cases.length > 0 && clock.now() < deadline);
  const rest = cases.length > 0 ? `, and there was no time for ${cases.length} more` : "";
  return { ok: true, text: `the rules held in ${counted(all - cases.length, "case")}${rest}` };
}
