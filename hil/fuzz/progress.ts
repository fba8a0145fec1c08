import { createLogUpdate } from "log-update";

/** Often enough for a CI log to show life, and seldom enough not to bury it. */
const PLAIN_EVERY_MS = 5000;

export interface Progress {
  show(line: string): void;
  /** Makes way for other output. */
  clear(): void;
}

/** One line redrawn on a terminal; elsewhere the first line, and then one every few seconds. */
export function progressOn(out: NodeJS.WriteStream, now: () => number = Date.now): Progress {
  if (out.isTTY) {
    const draw = createLogUpdate(out, { showCursor: true });
    return { show: draw, clear: draw.clear };
  }
  let shownAt = Number.NEGATIVE_INFINITY;
  return {
    show(line) {
      if (now() - shownAt < PLAIN_EVERY_MS) return;
      shownAt = now();
      out.write(`${line}\n`);
    },
    clear() {},
  };
}
