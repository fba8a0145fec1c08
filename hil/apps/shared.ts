/** What polls learn of a board's messages and setting. */
import { type AppBoard, uses } from "./board.ts";
import { mailStatus } from "./messages.ts";
import { readRecord } from "./setting.ts";

/** Gives the board's `id` and `setting`, where its app has a use for them. */
export async function pollShared(board: AppBoard): Promise<{ id?: number; setting?: unknown }> {
  const { shared } = board;
  if (uses(board, "messages") && shared.boot !== board.boot) {
    shared.id = (await mailStatus(board)).id;
    shared.boot = board.boot;
  }
  if (uses(board, "setting")) shared.record = await readRecord(board, shared.record);
  await shared.onPoll?.();
  return {
    ...(uses(board, "messages") && { id: shared.id }),
    ...(uses(board, "setting") && { setting: shared.record?.value ?? null }),
  };
}
