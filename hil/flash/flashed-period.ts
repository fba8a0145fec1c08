import { z } from "zod";
import type { BoardConsole } from "../console/board-console.ts";
import { LOADER_FILE } from "./image.ts";

/** A slow chip takes a while to search a whole bundle. */
const SEARCH_MS = 5000;

/**
 * The T that a board was given when it was flashed, which may not be its profile's any more. It stands
 * in the running slot's label, in an older loader's settings, or in the bundle's own where another tool made
 * the bundle the boot code.
 */
export async function flashedPeriod(console: BoardConsole): Promise<number | undefined> {
  const after = (key: string): string => `(i=b.indexOf('${key}'))>=0?b.substr(i,16):`;
  const search = `((b,i)=>${after('"period":')}${after("period:")}"")`;
  const text = await console.evaluate(
    `global.SN_LABEL?":"+SN_LABEL[2]:${search}(require("Storage").read("${LOADER_FILE}")||"")`,
    z.string(),
    SEARCH_MS,
  );
  return Number(/:(\d+(?:e\d)?)/.exec(text)?.[1]) || undefined;
}
