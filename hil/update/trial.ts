/** Switches the boards to their new programs on trial, and confirms all of them or none. */
import { crc32 } from "node:zlib";
import { Trial } from "../../firmware/format/slots.ts";
import { Command, Verdict } from "../../firmware/format/update.ts";
import { RigError } from "../../src/errors.ts";
import type { Wiring } from "../../src/model/wiring.ts";
import { farthestFirst, ifAnswered, onAll, Setback } from "./steps.ts";
import { PATIENCE_MS, POLL_MS, type Status, type Target } from "./target.ts";

/** A build must run well at two looks this far apart. */
const SOAK_MS = 3000;
/** A trial's time to start and find the neighbours, apart from what the host's packets take. */
const LEAST_TRIAL_MS = 20_000;
const TRIAL_PERIODS = 60;
/** Several times the packets that it takes to switch, watch and confirm one board. */
const ROUND_TRIPS_A_BOARD = 24;
const MOST_TRIAL_MS = 900_000;
/** The rest of the trial is left for confirming. */
const SHARE_TO_PROVE = 2 / 3;
/** Clocks run this much slow at worst. */
const SLOWEST_CLOCK = 1.25;

/** Long enough to reach every board several times, at the pace and the losses seen so far. */
export function trialMs(targets: readonly Target[], periodMs: number): number {
  const reachMs = targets.reduce((sum, { mailbox: { cable }, depth }) => {
    const { sent, lost } = cable.tally;
    return sum + cable.roundTripMs(depth) * (sent / Math.max(1, sent - lost)) ** 2;
  }, 0);
  const ms = LEAST_TRIAL_MS + TRIAL_PERIODS * periodMs + ROUND_TRIPS_A_BOARD * reachMs;
  return Math.min(ms, MOST_TRIAL_MS);
}

/** Waits until every board answers and none is on trial. It gives up on silent ones when a trial of `ms` must be over. */
export async function untilNoTrial(targets: readonly Target[], ms: number): Promise<void> {
  const longest = (trial: number): number => SLOWEST_CLOCK * trial + 2000 * Trial.WatchdogSeconds;
  await onAll(targets, async (target) => {
    const began = target.clock.now();
    for (; ; await target.pause(4 * POLL_MS)) {
      const status = await ifAnswered(target.status());
      if (status?.challenge && !status.onTrial) return;
      const patienceMs = Math.max(PATIENCE_MS, longest(status ? MOST_TRIAL_MS : ms));
      if (target.clock.now() - began > patienceMs) return;
    }
  });
}

/** @param heard the ports on which it must hear a neighbour */
function complaintOf(
  target: Target,
  status: Status | undefined,
  heard: number,
): string | undefined {
  if (!status) return "it did not answer once the boards had the new build";
  if (!status.onTrial && status.verdict === Verdict.None)
    throw new RigError("it left the new build at once, which failed to start or lost power");
  if (!status.onTrial || status.build !== crc32(target.program)) return "it did not switch";
  return heard & ~status.live ? "with the new build it did not hear its neighbours" : undefined;
}

export interface TrialPlan {
  readonly changing: readonly Target[];
  /** Those that run the new build already. They must still be in reach afterwards. */
  readonly others: readonly Target[];
  readonly wiring: Wiring;
  readonly periodMs: number;
  readonly ms: number;
}

/** @throws Setback if a board does not run well, or could not be confirmed */
export async function tryOut({ changing, others, wiring, periodMs, ms }: TrialPlan): Promise<void> {
  const { clock } = changing[0];
  const end = clock.now() + SHARE_TO_PROVE * ms;
  const heard = new Map<Target, number>();
  // Before any switch, since the two builds may not understand each other. A wire that is broken now is excused.
  await onAll(changing, async (target) => {
    const wired = wiring[target.board].reduce((bits, far, port) => bits | (+!!far << port), 0);
    heard.set(target, wired & (await target.settled()).live);
  });
  await farthestFirst(changing, (target) =>
    target.send(Command.Switch, crc32(target.program), periodMs, Math.ceil(ms / 1000)),
  );

  async function untilWell(targets: readonly Target[]): Promise<void> {
    const complaints = await onAll(targets, async (target) => {
      const status = await ifAnswered(target.status());
      if (others.includes(target) && status) return undefined;
      return complaintOf(target, status, heard.get(target) ?? 0);
    });
    const unwell = targets.flatMap((target, index) => {
      const complaint = complaints[index];
      return complaint ? [[target, complaint] as const] : [];
    });
    if (unwell.length === 0) return;
    if (clock.now() > end)
      throw new Setback(new Map(unwell.map(([{ board }, complaint]) => [board, complaint])));
    await changing[0].pause(POLL_MS);
    return untilWell(unwell.map(([target]) => target));
  }

  await untilWell(changing);
  await changing[0].pause(SOAK_MS);
  await untilWell([...changing, ...others]);
  await onAll(changing, (target) => target.command(Command.Confirm));
}
