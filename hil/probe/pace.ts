/** A stable rig must leave its processors mostly free. */
import { counted, duration } from "../../src/text.ts";
import { hasBoardsOverLinks } from "../cable/site.ts";
import { isSeen, type Picture } from "../observe/picture.ts";
import { periodOf } from "../rig/rig.ts";
import type { Session } from "../session.ts";

const WINDOW_PERIODS = 24;
/** Native boards rest for longer than T, so less time would not tell a resting board from a slowed one. */
const LEAST_WINDOW_MS = 1200;
/** Boards hurry for about 60 T after a change. This is at least three times as long. */
const WINDOWS = 8;
/** For the activations at each end of a window, and for polls that come late. */
const SPARE_STEPS = 3;

/**
 * Between two activations a turn goes to a neighbour and comes back. Either both ends pause, for 0.6 T
 * each or 0.2 T with an app, or the neighbour's timer runs out, which takes T.
 */
function hurrying(session: Session, before: Picture, after: Picture): string | undefined {
  const period = periodOf(session.bench.rig);
  for (const [index, { app, conditions, name }] of session.boards.entries()) {
    const [then, now] = [before.sightings[index], after.sightings[index]];
    if (!isSeen(then) || !isSeen(now)) continue;
    const ms = now.at - then.at;
    const pause = Math.max(period * (app ? 0.4 : 1), now.live ? conditions.slowMs : 0);
    const most = Math.floor(ms / pause) + SPARE_STEPS;
    const steps = (now.steps - then.steps) >>> 0;
    if (steps > most)
      return `board ${name} took ${counted(steps, "step")} in ${duration(ms)}, and should take at most ${most}`;
  }
  return undefined;
}

/** Waits for a stretch of time in which every board is paced. */
export async function awaitPace(session: Session): Promise<{ ok: boolean; text: string }> {
  // Boards that wait for their records to cross the links would seem paced whatever they did.
  if (session.tracing && hasBoardsOverLinks(session.bench.rig)) {
    const { ok, text } = await session.tracing.without(() => awaitPace(session));
    return { ok, text: `${text} (not traced meanwhile)` };
  }
  const windowMs = Math.max(WINDOW_PERIODS * periodOf(session.bench.rig), LEAST_WINDOW_MS);
  let before = await session.poll();
  for (let window = 1; ; window++) {
    const after = await session.watch(windowMs);
    session.requireAnswers();
    const text = hurrying(session, before, after);
    if (text === undefined) return { ok: true, text: "every board is paced" };
    if (window === WINDOWS) return { ok: false, text };
    before = after;
  }
}
