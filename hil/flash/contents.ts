/** What a board holds before slopenet is put on it or taken off. */
import { Slot, Stored } from "../../firmware/format/slots.ts";
import { BOOT_FILES } from "./backups.ts";
import { isLoader, LOADER_FILE, PROGRAM_FILE } from "./image.ts";
import type { BoardStorage, FileInfo } from "./storage.ts";

/** What updates over the links leave. Labels come first, which is the order to erase them in. */
const UPDATE_FILES = [
  Stored.Trial,
  Stored.Label + Slot.First,
  Stored.Label + Slot.Second,
  Stored.Program + Slot.Second,
];

export interface Contents {
  readonly program: FileInfo | undefined;
  /** Ours, whole or not. */
  readonly loader: FileInfo | undefined;
  /** The user's own, as byte strings. */
  readonly bootCode: ReadonlyMap<string, string>;
  /** The sizes of the files that updates have left. */
  readonly updates: ReadonlyMap<string, number>;
  readonly hasKey: boolean;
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
  const updates = await storage.sizes([...UPDATE_FILES, Stored.Key]);
  const hasKey = updates.delete(Stored.Key);
  return { program: await storage.info(PROGRAM_FILE), loader, bootCode, updates, hasKey };
}
