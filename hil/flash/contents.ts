/** What a board holds before slopenet is put on it or taken off. */
import { BOOT_FILES } from "./backups.ts";
import { isLoader, LOADER_FILE, PROGRAM_FILE } from "./image.ts";
import type { BoardStorage, FileInfo } from "./storage.ts";

export interface Contents {
  readonly program: FileInfo | undefined;
  /** Ours, whole or not. */
  readonly loader: FileInfo | undefined;
  /** The user's own, as byte strings. */
  readonly bootCode: ReadonlyMap<string, string>;
}

export async function contentsOf(storage: BoardStorage): Promise<Contents> {
  const bootCode = new Map<string, string>();
  let loader: FileInfo | undefined;
  for (const name of BOOT_FILES) {
    const info = await storage.info(name);
    if (!info) continue;
    const bytes = await storage.read(name, info);
    if (name === LOADER_FILE && isLoader(bytes)) loader = info;
    else bootCode.set(name, bytes);
  }
  return { program: await storage.info(PROGRAM_FILE), loader, bootCode };
}
