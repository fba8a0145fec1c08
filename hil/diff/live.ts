import { Checker } from "../../src/trace/checker.ts";
import { TraceWriter } from "../../src/trace/file.ts";
import type { EventOf, TraceEvent } from "../../src/trace/format.ts";
import type { DiffReport } from "../../src/trace/report.ts";
import type { Session } from "../session.ts";
import { headerOf, Tracer } from "./tracer.ts";

export interface LiveDiff {
  /** The verdict so far. */
  report(): DiffReport;
  /** Adds an event of the host's own. */
  note(event: Omit<EventOf<"order">, "t"> | Omit<EventOf<"gap">, "t">): void;
  /** Takes the last records, stops tracing and closes the file. */
  finish(): Promise<DiffReport>;
}

/** From now until `finish`, every step that the session's boards take is checked, and perhaps recorded. */
export async function startDiff(
  session: Session,
  options: { seed: string; record?: string; onEvent?: (event: TraceEvent) => void },
): Promise<LiveDiff> {
  const header = headerOf(session, options.seed);
  const checker = new Checker(header, undefined, session.program);
  const writer = options.record === undefined ? undefined : new TraceWriter(options.record, header);
  const emit = (event: TraceEvent): void => {
    writer?.write(event);
    checker.take(event);
    options.onEvent?.(event);
  };
  const tracer = new Tracer(session, emit);
  await tracer.start();
  return {
    note: (event) => emit({ ...event, t: tracer.now() }),
    report: () => checker.report(),
    async finish() {
      try {
        await tracer.stop();
      } finally {
        writer?.close();
      }
      return checker.report();
    },
  };
}
