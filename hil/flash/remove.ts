/** Taking slopenet off boards, and giving them back the boot code that it replaced. */
import { Stored } from "../../firmware/format/slots.ts";
import { InputError, RigError } from "../../src/errors.ts";
import { reach } from "../agent/identity.ts";
import type { BoardConsole } from "../console/board-console.ts";
import { latestBackup } from "./backups.ts";
import { contentsOf } from "./contents.ts";
import { onEachBoard } from "./each-board.ts";
import { LOADER_FILE, PROGRAM_FILE } from "./image.ts";
import { restart, stop } from "./restart.ts";
import { restore, shortageOf } from "./restoring.ts";
import { BoardStorage, footprint } from "./storage.ts";

export interface RemoveResult {
  readonly name: string;
  readonly ok: boolean;
  /** Whether it held slopenet. */
  readonly removed?: boolean;
  /** The folder from which its own boot code was put back. */
  readonly restored?: string;
  readonly error?: string;
}

async function remove(
  console: BoardConsole,
  backups: string | undefined,
): Promise<Pick<RemoveResult, "removed" | "restored">> {
  const { serial } = await reach(console);
  const storage = new BoardStorage(console, serial);
  const { program, loader, bootCode, updates, hasKey } = await contentsOf(storage);
  if (!program && !loader && !hasKey && updates.size === 0) return { removed: false };
  const saved = backups === undefined ? undefined : latestBackup(backups, serial);
  // Boot code that was put on the board since then is newer than the backup.
  const outdated = [...bootCode].some(([name, bytes]) => saved?.files.get(name) !== bytes);
  const backup = outdated ? undefined : saved;
  // A removal that was cut off may have put some files back already.
  const missing = new Map([...(backup?.files ?? [])].filter(([name]) => !bootCode.has(name)));
  if (backup) {
    const freed = [...updates.values(), ...(program ? [program.bytes] : [])];
    const room = freed.reduce((sum, bytes) => sum + footprint(bytes), await storage.room());
    const shortage = shortageOf(missing, room);
    if (shortage) {
      throw new RigError(
        `${shortage}. Nothing was changed. Erase other files, or use --no-restore and upload the code yourself from ${backup.folder}`,
      );
    }
  }
  await stop(console);
  if (hasKey) await storage.erase(Stored.Key);
  for (const name of [...updates.keys(), Stored.Setting, PROGRAM_FILE]) await storage.erase(name);
  await restore(storage, missing);
  if (loader && !backup?.files.has(LOADER_FILE)) await storage.erase(LOADER_FILE);
  // With nothing to start, the console stays pinned against the neighbours' frames until power goes.
  if (backup || bootCode.size > 0) await restart(console, "load");
  return { removed: true, restored: backup?.folder };
}

/** @param backups where `flash` saved boot code; without it nothing is put back */
export async function removeAll(
  consoles: readonly BoardConsole[],
  backups: string | undefined,
): Promise<RemoveResult[]> {
  const far = consoles.find(({ board }) => board.through !== undefined);
  if (far) {
    throw new InputError(
      `Board "${far.board.name}" has no cable, and slopenet can be removed only over USB. No board was changed. Plug each board in, and give a rig file with its port.`,
    );
  }
  const outcomes = await onEachBoard(consoles, (console) => remove(console, backups));
  return outcomes.map((outcome, board) => {
    const { name } = consoles[board].board;
    return outcome instanceof RigError
      ? { name, ok: false, error: outcome.message }
      : { name, ok: true, ...outcome };
  });
}
