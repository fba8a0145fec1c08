/** Putting the key on a board, over its console. */
import { Stored } from "../../firmware/format/slots.ts";
import { RigError } from "../../src/errors.ts";
import type { BoardConsole } from "../console/board-console.ts";
import type { Key } from "../update/key.ts";
import { type BoardStorage, isFile } from "./storage.ts";

/**
 * Runs a job while nobody hears the console, since a board may echo a line, or quote it in an error.
 * After a failure such text may still be on its way, so the console stays unheard.
 */
async function unheard<T>(console: BoardConsole, job: () => Promise<T>): Promise<T> {
  const { onBytes, onText } = console;
  console.onBytes = console.onText = undefined;
  try {
    const result = await job();
    Object.assign(console, { onBytes, onText });
    return result;
  } catch (error) {
    if (!(error instanceof RigError)) throw error;
    throw new RigError("its console failed while the key was being stored. Flash it again.");
  } finally {
    console.recentText.length = 0;
  }
}

/** Even the key's checksum is kept out of the log. */
export function holdsKey(console: BoardConsole, storage: BoardStorage, key: Key): Promise<boolean> {
  return unheard(console, async () => isFile(await storage.info(Stored.Key), key.stored()));
}

export function storeKey(console: BoardConsole, storage: BoardStorage, key: Key): Promise<void> {
  return unheard(console, () => storage.write(Stored.Key, key.stored(), () => {}));
}
