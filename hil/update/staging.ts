/** Gets each board's program into its spare slot, beside the running one. */
import { crc32 } from "node:zlib";
import { Command, Room, Spare } from "../../firmware/format/update.ts";
import { RigError } from "../../src/errors.ts";
import type { Wiring } from "../../src/model/wiring.ts";
import { counted } from "../../src/text.ts";
import type { FlashOptions } from "../flash/options.ts";
import { footprint } from "../flash/storage.ts";
import { sendPieces, tokenOf } from "./pieces.ts";
import { farthestFirst, onAll, Setback } from "./steps.ts";
import { POLL_MS, type SpareSlot, type Target } from "./target.ts";

/** Sending a range this short costs no more than asking about its halves. */
const LEAST_RANGE_BYTES = 256;
const MOST_ROUNDS = 6;
/** How much larger the next program may be, and still find room without a restart. */
const GROWTH_BYTES = 512;

const needs = ({ program }: Target): number => program.length + Room.BesideProgram;

const roomOnceTidy = ({ free, erased, size }: SpareSlot): number =>
  free + erased + (size && footprint(size));

function wordsOf(from: number, to: number): number[] {
  return Array.from({ length: Math.ceil((to - from) / 4) }, (_, index) => from / 4 + index);
}

/** The words in this range that the board may lack, by the checksums of ever smaller parts. */
async function lackingIn(target: Target, from: number, to: number): Promise<number[]> {
  if (to - from <= Spare.MostSummed) {
    const { crc } = await target.spare(from, to - from);
    if (crc === crc32(target.program.subarray(from, to))) return [];
    const isErased = crc === crc32(Buffer.alloc(to - from, 0xff));
    if (isErased || to - from <= LEAST_RANGE_BYTES) return wordsOf(from, to);
  }
  const middle = from + 4 * Math.ceil((to - from) / 8);
  return [...(await lackingIn(target, from, middle)), ...(await lackingIn(target, middle, to))];
}

async function tidy(targets: readonly Target[]): Promise<void> {
  await farthestFirst(targets, (target) => target.send(Command.Tidy));
  await onAll(targets, async (target) => {
    await target.settled();
    await target.pause(POLL_MS);
    await target.settled();
  });
}

/** Changes nothing. @throws Setback if a board has no room */
export async function requireRoom(targets: readonly Target[]): Promise<void> {
  await onAll(targets, async (target) => {
    const room = roomOnceTidy(await target.spare());
    if (room >= needs(target)) return;
    throw new RigError(
      `the update needs ${counted(needs(target), "byte")} of Storage beside the running build, and there is room for ${counted(room, "byte")}`,
    );
  });
}

/** Compacting restarts a board, so it is best done when the boards have just restarted anyway. */
export async function makeRoomForNext(targets: readonly Target[]): Promise<void> {
  const slots = await onAll(targets, (target) => target.spare());
  await tidy(targets.filter((target, index) => slots[index].free < needs(target) + GROWTH_BYTES));
}

async function beginAfresh(targets: readonly Target[]): Promise<void> {
  const slots = await onAll(targets, (target) => target.spare());
  await tidy(targets.filter((target, index) => slots[index].free < needs(target)));
  await onAll(targets, (target) => {
    const { program } = target;
    return target.command(Command.Begin, tokenOf(target), program.length, program.readInt32LE(0));
  });
}

/** Goes on from whatever the spare slots hold. It ends once every board has checked its program against the key. */
export async function stage(
  wiring: Wiring,
  targets: readonly Target[],
  { onProgress, onStep }: FlashOptions,
): Promise<void> {
  /** How much each board lacked at the last look. */
  const lacked = new Map<Target, number>();
  /** Gives nothing if the file cannot be completed: it is another program's, or flash holds a wrong piece. */
  async function look(target: Target): Promise<number[] | undefined> {
    const { length } = target.program;
    const { size, free } = await target.spare();
    if (size !== length || free < Room.ToSwitch) return undefined;
    const words = await lackingIn(target, 0, length);
    if (words.length > 0 && words.length === lacked.get(target)) return undefined;
    lacked.set(target, words.length);
    return words;
  }

  let pending = targets;
  for (let round = 0; pending.length > 0; round++) {
    const found = await onAll(pending, look);
    const afresh = pending.filter((_, index) => !found[index]);
    const all = ({ program }: Target): number[] => wordsOf(0, program.length);
    const lacking = new Map(
      pending.map((target, index) => [target, new Set(found[index] ?? all(target))]),
    );
    const show = (target: Target): void => {
      const { length } = target.program;
      const left = 4 * (lacking.get(target)?.size ?? 0);
      onProgress?.(target.board, Math.max(0, length - left), length);
    };
    pending.forEach(show);
    pending = pending.filter((target) => lacking.get(target)?.size);
    if (round === MOST_ROUNDS && pending.length > 0)
      throw new Setback(new Map(pending.map(({ board }) => [board, "its copy keeps going wrong"])));
    // The first round's Open shows that every board takes the key, before any is changed.
    await onAll(round === 0 ? targets : pending, (target) =>
      target.command(Command.Open, tokenOf(target)),
    );
    await beginAfresh(afresh);
    for (const target of afresh) lacked.delete(target);
    // Begin writes the first word.
    for (const words of lacking.values()) words.delete(0);
    await sendPieces(wiring, lacking, show);
  }
  onStep?.("Checking the new build against the key");
  await onAll(targets, (target) => target.command(Command.Check));
}
