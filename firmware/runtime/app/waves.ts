/** Waves on the tree, and the synchronizer, in place on the registers. src/apps/step.ts is the reference. */
import app from "slopenet:user-app";
import type { Payload, Synchronous, Wave } from "../../../src/apps/app.ts";
import { AppAt, Control, Field, StateAt } from "../../format/app-control.ts";
import { StateByte, Word } from "../../format/fields.ts";
import { Frame } from "../../format/frame.ts";
import { Mode, Reg } from "../../format/registers.ts";
import { led, ports } from "../board.ts";
import { R } from "../memory.ts";
import { views } from "../rows.ts";
import {
  appWord,
  attempt,
  board,
  compute,
  hearUncaught,
  learned,
  leaveApp,
  payloadAt,
  readInput,
  S,
  viewsAt,
} from "./calls.ts";
import { giveEvidence, lookAround, takeVerdict } from "./settled.ts";

const wave = app.wave as Required<Wave<Payload, Payload>>;
const sync = app.sync as Synchronous<Payload>;

export const ownsLed: boolean = !!app.led;

function copy(from: number, to: number, words: number): void {
  S.set(S.subarray(from, from + words), to);
}

function down(): Payload {
  return (APP.down ? payloadAt(StateAt.Down, APP.downList) : undefined) as Payload;
}

/** @param children a bit for each child's port */
function gather(children: number, handing: number): void {
  compute(APP.upAt, APP.upList, wave.up, board, down());
  for (var port = 0; children >> port; port++) {
    if ((children >> port) & 1) {
      if (APP.inherits && handing) {
        compute(
          APP.handedAt + port * APP.down,
          APP.downList,
          wave.inherit,
          down(),
          payloadAt(APP.upAt, APP.upList),
        );
      }
      compute(
        APP.upAt,
        APP.upList,
        wave.fold,
        payloadAt(APP.upAt, APP.upList),
        payloadAt(viewsAt + port * APP.viewWords + 1 + APP.down, APP.upList),
      );
    }
  }
}

/** Gives the word at which the new state lies. */
function synchronize(control: number, live: number): number {
  var last = control & Control.Parity ? 0 : APP.state;
  var next = APP.banksAt + APP.state - last;
  var others: Payload[] = [];
  if (control & Control.Restart) {
    copy(APP.banksAt + last, APP.keptAt, APP.state);
    compute(next, APP.stateList, sync.init, board, undefined);
  } else {
    for (var port = 0; port < ports; port++) {
      if ((live >> port) & 1)
        others.push(
          payloadAt(viewsAt + port * APP.viewWords + 1 + APP.down + APP.up + last, APP.stateList),
        );
    }
    compute(next, APP.stateList, sync.step, payloadAt(APP.banksAt + last, APP.stateList), others);
  }
  return next;
}

/** Enters phase B. Gives the control word without its phase and parent. */
function broadcast(control: number, children: number, live: number): number {
  var clock = (control >> Field.ClockShift) & Field.ClockMask;
  var parentAt = viewsAt + board.parentPort * APP.viewWords;
  var now: Payload | undefined;
  // Read even while the host replaces it, or a test would never run the app's `input`.
  S[StateAt.Input] = attempt(readInput, 0, 0) || 0;
  if (HOOKS && R[Reg.Mode] & Mode.Input) S[StateAt.Input] = R[appWord + AppAt.HostInput];
  board.input = S[StateAt.Input];
  if (board.isRoot) {
    clock = clock + 1 < APP.restartEvery ? clock + 1 : 0;
    control = (~control & Control.Parity) | (clock ? 0 : Control.Restart);
    if (APP.down) compute(StateAt.Down, APP.downList, wave.down, board, undefined);
  } else {
    control = S[parentAt] & (Control.Parity | Control.Restart);
    if (APP.down) copy(parentAt + 1, StateAt.Down, APP.down);
    if (APP.up) copy(parentAt + 1 + APP.down, APP.resultAt, APP.up);
    if (APP.settled) takeVerdict();
  }
  if (APP.inherits) gather(children, 1);
  if (APP.state) now = payloadAt(synchronize(control, live), APP.stateList);
  if (app.led && led) led.write(!!attempt(app.led, learned(), now as Payload));
  if (app.onWave) attempt(app.onWave, learned(), now as Payload);
  return control | (clock << Field.ClockShift);
}

/** The app's part of an activation, after the election's has left `node`. */
export function appStep(node: number, live: number): void {
  var control = S[StateAt.Control];
  var phase = control & Control.Phase;
  var wasRoot = board.isRoot;
  var root = !(node >>> Word.PointerShift);
  var under = ((((node & StateByte.Mask) / StateByte.PerSlope) | 0) + 2) % 3;
  var parent = -1;
  var children = 0;
  // A bit for each phase that some child is in.
  var phases = 0;
  var seen: number;
  for (var port = 0; port < ports; port++) {
    if ((live >> port) & 1) {
      seen = S[viewsAt + port * APP.viewWords];
      if (
        !root &&
        parent < 0 &&
        (((views[port] & StateByte.Mask) / StateByte.PerSlope) | 0) === under
      )
        parent = port;
      else if (seen & Control.Child) {
        children |= 1 << port;
        phases |= 1 << ((seen & Control.Phase) % 3);
      }
    }
  }
  board.isRoot = root;
  board.depth = (node >> Word.HeightShift) & Word.MaxHeight;
  board.parentPort = parent;
  board.input = S[StateAt.Input];
  if (APP.settled) lookAround(node, live, children);
  if (root !== wasRoot && app.onRoot) attempt(app.onRoot, root, board);

  const noWaveFromParent =
    !root && (parent < 0 || (S[viewsAt + parent * APP.viewWords] & Control.Phase) !== Control.B);
  if (noWaveFromParent) {
    if (phase !== Control.F || !(phases & (1 << Control.B))) phase = Control.C;
  } else if (phase === Control.F) {
    if (root) phase = Control.C;
  } else if (phase !== Control.B) {
    if (phases < 1 << Control.B) {
      phase = Control.B;
      control = broadcast(control, children, live);
    }
  } else if (!(phases & ~(1 << Control.F))) {
    phase = root ? Control.C : Control.F;
    if (APP.up) gather(children, 0);
    if (APP.settled) giveEvidence();
    if (root) {
      if (APP.up) copy(APP.upAt, APP.resultAt, APP.up);
      // The host waits for a number of waves, and those of a root that is waking settle nothing.
      if (!(APP.settled && R[Reg.Grace])) R[appWord]++;
    }
  }
  S[StateAt.Control] =
    (control & ~Field.PhaseAndParent) | phase | ((parent + 1) << Field.ParentShift);
  leaveApp();
}

/** Writes the view for `port` into a frame's words, after the election's two. */
export function writeAppView(frame: Int32Array, port: number): void {
  var child = ((S[StateAt.Control] >> Field.ParentShift) & Field.ParentMask) === port + 1;
  var at = APP.inherits ? APP.handedAt + port * APP.down : StateAt.Down;
  frame[Frame.BodyWords] = (S[StateAt.Control] & Control.Shared) | (child ? Control.Child : 0);
  if (APP.down) frame.set(S.subarray(at, at + APP.down), Frame.BodyWords + 1);
  at = child ? APP.upAt : APP.resultAt;
  if (APP.up) frame.set(S.subarray(at, at + APP.up), Frame.BodyWords + 1 + APP.down);
  if (APP.keptAt !== APP.banksAt)
    frame.set(S.subarray(APP.banksAt, APP.keptAt), Frame.BodyWords + 1 + APP.down + APP.up);
}

/** Keeps the view in the frame at register `word`. */
export function readAppView(word: number, port: number): void {
  S.set(
    R.subarray(word + Frame.BodyWords, word + Frame.BodyWords + APP.viewWords),
    viewsAt + port * APP.viewWords,
  );
}

export function startApp(): void {
  hearUncaught();
  if (app.setup) attempt(app.setup, 0, 0);
  leaveApp();
}
