/** The node: runs the kernel on the registers, and chooses good starts when the wiring changes. */

import { Index } from "../../src/tables/format.ts";
import { Frame } from "../format/frame.ts";
import { Cause, Mode, Reg } from "../format/registers.ts";
import { appStep } from "./app/waves.ts";
import { now, ports } from "./board.ts";
import { activate, safe, wellFormed } from "./kernel.ts";
import { R, views } from "./memory.ts";
import { backlogged, record } from "./recorder.ts";

/** Beats of 4 T for which a board runs unpaced after a sign that an election is on. */
export enum Hurry {
  Beats = 15,
}

export function noteChange(): void {
  R[Reg.Changes]++;
  R[Reg.ChangedAt] = now();
  R[Reg.Hurry] = Hurry.Beats;
}

export function commit(node: number, cause: number): void {
  var before = R[Reg.Node];
  R[Reg.Node] = node;
  R[Reg.Steps]++;
  if (APP.on && cause < Cause.Join) appStep(node, R[Reg.Live]);
  if (HOOKS && R[Reg.Mode] & Mode.Record) record(cause, before);
  // The height, being a root, or a root's being closed.
  if (
    node !== before &&
    ((node ^ before) & (node >>> 24 ? 0xffff00 : ~254) || (node >>> 24 && !(before >>> 24)))
  ) {
    noteChange();
  }
}

/** For a node whose pointer is dead: points down another wire if that is safe, if need be from B0. */
function repointed(node: number, live: number): number {
  var slope = ((node & 255) / 78) | 0;
  for (var candidate: number, i = 0; i < 2 * ports; i++) {
    candidate =
      (i < ports ? node & 0xffffff : (node & 0xffff01) + slope * 78 + Index.B0 * 6) |
      (((i % ports) + 1) << 24);
    activate(candidate, views, live, 0);
    if (safe && ((((views[i % ports] & 255) % 234) / 78 + 1) | 0) % 3 === slope) return candidate;
  }
  return node;
}

/** Activates. The caller holds the turn on every live port. */
export function act(): void {
  var node = R[Reg.Node];
  var live = R[Reg.Live] & ((1 << ports) - 1);
  var coin = R[Reg.Random] >>> 31;
  if (HOOKS && R[Reg.Mode] > Mode.Record) {
    if (backlogged() || (R[Reg.Mode] & Mode.Paused && !R[Reg.Step])) return;
    if (R[Reg.Step]) coin = R[Reg.Step] & 1;
  }
  if (node >>> 24 > ports || !(((live * 2 + 1) >> (node >>> 24)) & 1)) {
    // A newcomer waits for its parent's port rather than crash on its own dead pointer.
    if (R[Reg.Grace]) return;
    if (node === wellFormed(node)) node = repointed(node, live);
  }
  commit(activate(node, views, live, coin), coin);
  R[Reg.Safe] = safe;
  R[Reg.Stalls] = 0;
  if (HOOKS) R[Reg.Step] = 0;
}

/**
 * One period of listening at boot. A board that hears a network listens for two more, to hear all its
 * neighbours. It then starts afloat just above the lowest if that fits, and otherwise as a root.
 */
export function listen(heardPorts: number): void {
  if ((R[Reg.Listen] = Math.min((R[Reg.Listen] - 1) & 15, heardPorts ? 2 : 15))) return;
  var height = 0x10000;
  var highest = 0;
  var pointer = 0;
  views.forEach((view, port) => {
    if ((heardPorts >> port) & 1) {
      view = (view >> 8) & 0xffff;
      if (view > highest) highest = view;
      if (view + 1 < height) {
        height = view + 1;
        pointer = port + 1;
      }
    }
  });
  if (HOOKS) R[Reg.Info] = heardPorts << 8;
  R[Reg.Grace] = Frame.DeadTicks;
  commit(
    pointer && highest <= height
      ? ((height % 3) * 78 + Index.F0 * 6) | (height << 8) | (pointer << 24)
      : 0,
    Cause.Join,
  );
}
