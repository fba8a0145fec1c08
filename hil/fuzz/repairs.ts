/** Which lasting faults a list of steps may leave in force, and the steps that undo them. */
import type { Rig } from "../rig/rig.ts";
import type { Fault, Step } from "../scenarios/scenario.ts";

/** A storm leaves an app's inputs alone. */
export type Kind = Exclude<Fault["fault"], "set-input">;

const CUTS: readonly Fault["fault"][] = ["cut", "cut-one-way", "partition"];
export const ON_WIRES: readonly Fault["fault"][] = [
  ...CUTS,
  "loss",
  "bit-flips",
  "duplicates",
  "noise",
  "delay",
];
export const ON_LOOPS: readonly Fault["fault"][] = ["pointer-cycle", "unbalanced-ring"];

/** These very objects go into the steps, which is how `inForce` finds them again. */
const REPAIRS: readonly { readonly of: readonly Fault["fault"][]; readonly step: Fault }[] = [
  { of: ON_WIRES, step: { fault: "heal", wire: "all" } },
  { of: ["slow"], step: { fault: "slow", board: "all", by: "0ms" } },
  { of: ["freeze"], step: { fault: "thaw", board: "all" } },
  { of: ["power-off"], step: { fault: "power-on", board: "all" } },
];

/** How many faults of these kinds may still be in force after `steps`. */
function inForce(steps: readonly Step[], kinds: readonly Fault["fault"][]): number {
  return REPAIRS.reduce((count, { of, step: repair }) => {
    const harms = (step: Step): boolean =>
      "fault" in step && of.some((kind) => kind === step.fault && kinds.includes(kind));
    return count + steps.slice(steps.lastIndexOf(repair) + 1).filter(harms).length;
  }, 0);
}

/** The steps that undo whatever `steps` leave in force, among faults of these kinds. */
export function repairsAfter(steps: readonly Step[], kinds?: readonly Fault["fault"][]): Fault[] {
  const needed = (of: readonly Fault["fault"][]): boolean =>
    inForce(
      steps,
      of.filter((kind) => kinds?.includes(kind) ?? true),
    ) > 0;
  return REPAIRS.filter(({ of }) => needed(of)).map(({ step }) => step);
}

/** What must be undone first, so that `fault` is sure to find the boards and wires that it needs. */
export function preparations(rig: Rig, before: readonly Step[], fault: Fault): Fault[] {
  const stops: Kind[] = ["power-off", "freeze"];
  if (fault.fault === "no-leader" || ON_LOOPS.includes(fault.fault))
    return repairsAfter(before, [...stops, ...CUTS]);
  let needed = "board" in fault && fault.board === "leader" ? 1 : 0;
  if (fault.fault === "same-coins") needed = 1;
  if (fault.fault === "many-leaders") needed = fault.count ?? 2;
  const running = Math.max(0, rig.boards.length - inForce(before, stops));
  return running < needed ? repairsAfter(before, stops) : [];
}
