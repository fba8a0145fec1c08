import { onTestFinished } from "vitest";
import { withOneCable } from "../../hil/cable/site.ts";
import { Session } from "../../hil/session.ts";

/** For the `wrap` of `virtualRig`. */
export const oneCable = (bench) => ({ ...bench, rig: withOneCable(bench.rig) });

/** A later run on the same boards, which has one cable and has flashed nothing. */
export async function laterRun(first, warnings = []) {
  await Promise.all(first.consoles.map((console) => console.close()));
  const bench = { ...oneCable(first.bench), blank: false, runId: "l", close: async () => {} };
  const session = new Session(bench);
  onTestFinished(() => Promise.all(session.consoles.map((console) => console.close())));
  session.onWarning = (line) => warnings.push(line);
  return session;
}
