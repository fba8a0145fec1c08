/** The host's side of the setting. See docs/messages.md. */
import { crc32 } from "node:zlib";
import { MailOperation, Setting, SettingAt } from "../../firmware/format/mail.ts";
import { RigError } from "../../src/errors.ts";
import { wordsOf } from "../console/reply.ts";
import {
  type AppBoard,
  type AppBoards,
  firstAnswering,
  requireUse,
  type SettingRecord,
  uses,
} from "./board.ts";
import { decodeJson, encodeJson } from "./json.ts";

/** @param known a record that the board need not send again */
export async function readRecord(
  board: AppBoard,
  known?: SettingRecord,
): Promise<SettingRecord | undefined> {
  const bytes = await board.agent.serve(MailOperation.ReadSetting, [known?.crc ?? 0]);
  const words = wordsOf(bytes);
  if (words.length < SettingAt.Words) return words[SettingAt.Version] ? known : undefined;
  const isSound = (crc32(bytes.subarray(0, 4 * SettingAt.Crc)) | 0) === words[SettingAt.Crc];
  const json = bytes.subarray(4 * SettingAt.Text, 4 * SettingAt.Crc);
  const value = isSound ? decodeJson(json) : undefined;
  return { version: words[SettingAt.Version], value, crc: words[SettingAt.Crc] };
}

/** Gives undefined if the board has no setting. */
export async function readSetting(board: AppBoard): Promise<unknown> {
  requireUse(board, "setting");
  return (await board.required(readRecord(board)))?.value;
}

/**
 * Writes the setting on one board, from which it spreads. Its version beats all that the host has seen or can see.
 *
 * @param index by default, the first board that runs
 */
export async function writeSetting(
  { boards }: AppBoards,
  value: unknown,
  index?: number,
): Promise<void> {
  const text = wordsOf(encodeJson(value, "setting"));
  const board = index === undefined ? firstAnswering(boards) : boards[index];
  requireUse(board, "setting");
  const records = await Promise.all(
    boards.map(async (each) => {
      const { record } = each.shared;
      const answers = uses(each, "setting") && each.running && each.silence === undefined;
      return answers ? readRecord(each, record).catch(() => record) : record;
    }),
  );
  const rivals = records.filter((each) => JSON.stringify(each?.value) !== JSON.stringify(value));
  const known = Math.max(0, ...rivals.map((record) => record?.version ?? 0));
  const answer = board.agent.serve(MailOperation.WriteSetting, [known, ...text]);
  if (wordsOf(await board.required(answer))[0]) return;
  const isLast = records.some((record) => record?.version === Setting.MostVersion);
  const why = isLast
    ? "the setting's version is at its maximum. `slopenet remove` erases it"
    : "its Storage is full";
  throw new RigError(`board ${board.name} cannot take the setting: ${why}`);
}
