/** The node: runs the kernel on the registers, and chooses good starts when the wiring changes. */

import { Index } from "../../src/tables/format.ts";
import { Root, StateByte, Word } from "../format/fields.ts";
import { Frame } from "../format/frame.ts";
import { Cause, Info, Mode, Reg } from "../format/registers.ts";
import { Hurry, Listen } from "../format/timing.ts";
import { appStep } from "./app/waves.ts";
import { now, ports } from "./board.ts";
import { activate, Coin, safe, wellFormed } from "./kernel.ts";
import { R } from "./memory.ts";
import { backlogged, record } from "./recorder.ts";
import { views } from "./rows.ts";

function noteChange(): void {
  R[Reg.Changes]++;
  R[Reg.ChangedAt] = now();
  R[Reg.Hurry] = Hurry.SlowTicks;
}

export function commit(node: number, cause: number): void {
  var before = R[Reg.Node];
  R[Reg.Node] = node;
  R[Reg.Steps]++;
  if (HOOKS && R[Reg.Mode] & Mode.Record) record(cause, before);
  // The height, being a root, or a root's being closed.
  const changedPlace =
    node !== before &&
    ((node ^ before) & (node >>> Word.PointerShift ? Word.Height : Word.PointerHeightAndClosed) ||
      (node >>> Word.PointerShift && !(before >>> Word.PointerShift)));
  if (changedPlace) noteChange();
}

/** For a node whose pointer is dead: points down another wire if that is safe, if need be from B0. */
function repointed(node: number, live: number): number {
  var slope = ((node & StateByte.Mask) / StateByte.PerSlope) | 0;
  // Each port is tried in the node's own state, and then each in B0.
  for (var candidate: number, i = 0; i < 2 * ports; i++) {
    candidate =
      (i < ports
        ? node & Word.HeightAndState
        : (node & Word.HeightAndClosed) +
          slope * StateByte.PerSlope +
          Index.B0 * StateByte.PerState) |
      (((i % ports) + 1) << Word.PointerShift);
    activate(candidate, views, live, Coin.None);
    const safeAndDown =
      safe &&
      ((((views[i % ports] & StateByte.Mask) % StateByte.Count) / StateByte.PerSlope + 1) | 0) %
        3 ===
        slope;
    if (safeAndDown) return candidate;
  }
  return node;
}

/** Activates. The caller holds the turn on every live port. */
export function act(): void {
  var node = R[Reg.Node];
  var live = R[Reg.Live] & ((1 << ports) - 1);
  var coin = R[Reg.Random] >>> 31;
  if (HOOKS && R[Reg.Mode] > Mode.Record) {
    const heldByHost = backlogged() || (R[Reg.Mode] & Mode.Paused && !R[Reg.Step]);
    if (heldByHost) return;
    if (R[Reg.Step]) coin = R[Reg.Step] & 1;
  }
  // The added bit stands for a root's pointer, which is never dead.
  const pointerIsDead =
    node >>> Word.PointerShift > ports || !(((live * 2 + 1) >> (node >>> Word.PointerShift)) & 1);
  if (pointerIsDead) {
    // A newcomer waits for its parent's port rather than crash on its own dead pointer.
    if (R[Reg.Grace]) return;
    if (node === wellFormed(node)) node = repointed(node, live);
  }
  // These two take the most stack, so neither runs within the call of `commit`.
  node = activate(node, views, live, coin);
  R[Reg.Safe] = safe;
  R[Reg.Stalls] = 0;
  if (HOOKS) R[Reg.Step] = 0;
  if (NATIVE && APP.on) leaveForApp(node, coin);
  else {
    if (APP.on) appStep(node, R[Reg.Live]);
    commit(node, coin);
  }
}

/** Notes that the host has tampered with memory. */
export function noteFault(): void {
  commit(R[Reg.Node], Cause.Fault);
  R[Reg.Safe] = 0;
  noteChange();
}

/**
 * One period of listening at boot. A board that hears a network listens for two more, to hear all its
 * neighbours. It then starts afloat just above the lowest if that fits, and otherwise as a root.
 */
export function listen(heardPorts: number): void {
  const ticksLeft = (R[Reg.Listen] = Math.min(
    (R[Reg.Listen] - 1) & Listen.Mask,
    heardPorts ? Listen.TicksOnceHeard : Listen.Mask,
  ));
  if (ticksLeft) return;
  var height = Word.MaxHeight + 1;
  var highest = 0;
  var pointer = 0;
  views.forEach((view, port) => {
    if ((heardPorts >> port) & 1) {
      view = (view >> Word.HeightShift) & Word.MaxHeight;
      if (view > highest) highest = view;
      if (view + 1 < height) {
        height = view + 1;
        pointer = port + 1;
      }
    }
  });
  if (HOOKS) R[Reg.Info] = heardPorts << Info.PortsShift;
  R[Reg.Grace] = Frame.DeadTicks;
  commit(
    pointer && highest <= height
      ? ((height % 3) * StateByte.PerSlope + Index.F0 * StateByte.PerState) |
          (height << Word.HeightShift) |
          (pointer << Word.PointerShift)
      : Root.Fresh,
    Cause.Join,
  );
}
