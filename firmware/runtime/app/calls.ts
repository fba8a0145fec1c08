/** The app's registers, and calls into the user's functions that survive whatever those do. */
import app from "slopenet:user-app";
import type { Board, Learned, Payload } from "../../../src/apps/app.ts";
import { AppAt, Proof, StateAt, Text } from "../../format/app-control.ts";
import { Reg } from "../../format/registers.ts";
import { now, period, ports } from "../board.ts";
import { R, wordsAt } from "../memory.ts";

export const viewsAt: number = APP.handedAt + ports * APP.handedWords;
/** The app's registers come last: its count of waves, the host's input, and then `S`. */
export const appWord: number = R.length - viewsAt - ports * APP.viewWords - AppAt.State;
/** The state, then a view for each port. See format/app.ts. */
export const S: Int32Array = wordsAt(appWord + AppAt.State, viewsAt + ports * APP.viewWords);

export const board: { -readonly [Key in keyof Board]: Board[Key] } = {
  isRoot: false,
  depth: 0,
  parentPort: -1,
  input: 0,
};

/** The line of the app that ran last, or 0 once the runtime has taken over again. */
declare let SN_LINE: number;

/**
 * The latest thing that the app threw: its line's number, its text in base64, and how many there have
 * been. It lies outside the registers, so that no fault in them can erase it.
 */
let failure: [number, string, number] | 0 = 0;

function noteFailure(thrown: unknown): void {
  failure = [SN_LINE, btoa(("" + thrown).substr(0, Text.Failure)), failure ? failure[2] + 1 : 1];
}

/** From here on, nothing that is thrown is the app's until one of its lines runs again. */
export function leaveApp(): void {
  SN_LINE = 0;
}

/** Hears what the app's own timers, watches and listeners throw. Anything else is printed, as usual. */
export function hearUncaught(): void {
  process.on("uncaughtException", (thrown) => {
    if (SN_LINE) noteFailure(thrown);
    else print("Uncaught " + thrown);
    leaveApp();
  });
}

/** Gives what `func` gives, or undefined if it throws. */
export function attempt<A, B, Result>(
  func: (a: A, b: B) => Result,
  a: A,
  b: B,
): Result | undefined {
  try {
    return func(a, b);
  } catch (thrown) {
    noteFailure(thrown);
  }
  return undefined;
}

/** @param list the payload's length, or 0 for a number */
export function payloadAt(at: number, list: number): Payload {
  if (!list) return S[at];
  var words: number[] = [];
  for (var i = 0; i < list; i++) words.push(S[at + i]);
  return words;
}

/** Stores what a function gives. One that throws, or gives another shape, gives zeros. */
export function compute<A, B>(
  at: number,
  list: number,
  func: (a: A, b: B, board: Board) => Payload,
  a: A,
  b: B,
): void {
  try {
    var value = func(a, b, board);
    if (list ? !value || (value as number[]).length !== list : typeof value !== "number")
      throw new Error("a payload must be " + (list ? "a list of " + list : "a number"));
    if (list) S.set(value as number[], at);
    else S[at] = value as number;
  } catch (thrown) {
    noteFailure(thrown);
    S.fill(0, at, at + (list || 1));
  }
}

export function learned(): Learned<Payload, Payload, Payload> {
  var seen = {
    isRoot: board.isRoot,
    depth: board.depth,
    parentPort: board.parentPort,
    input: S[StateAt.Input],
    down: (APP.down ? payloadAt(StateAt.Down, APP.downList) : undefined) as Payload,
    result: (APP.up ? payloadAt(APP.resultAt, APP.upList) : undefined) as Payload,
    state: (APP.state ? payloadAt(APP.keptAt, APP.stateList) : undefined) as Payload,
  } as { -readonly [Key in keyof Learned<0, 0, 0>]: Learned<Payload, Payload, Payload>[Key] };
  // A port may have come or gone since the last activation. The place's low byte is its live ports.
  if (APP.settled)
    seen.settled = !!(S[APP.proofAt] & Proof.Settled) && (S[APP.placeAt] & 255) === R[Reg.Live];
  return seen;
}

export function readInput(): number {
  var value = app.input ? app.input() : 0;
  if (value !== (value | 0)) throw new Error("input gave " + value + ", not a whole number");
  return value;
}

function outputText(): string {
  var seen = learned();
  var text = JSON.stringify([app.output ? app.output(seen) : APP.up ? seen.result : seen.state]);
  // The two brackets do not count.
  if (text.length > Text.Output + 2) throw new Error("output is over 200 characters");
  return text;
}

/** When the processor was last seen to be free. It is not watched until a host polls. */
let freeAt: number | undefined;
/** The most by which that came late since the last poll, in ms. */
let heldMs = 0;

function noteFree(): void {
  var time = now();
  var late = (time - (freeAt as number) - period) | 0;
  if (late > heldMs) heldMs = late;
  freeAt = time;
}

/** For a poll: waves completed as a root, the input, the output, any failure, the longest hold, and the lines printed. */
export function appStatus(): string {
  if (freeAt === undefined) setInterval(noteFree, period);
  noteFree();
  var held = heldMs;
  heldMs = 0;
  var output = attempt(outputText, 0, 0) || "[null]";
  leaveApp();
  var status = [R[appWord], S[StateAt.Input], btoa(output), failure, held];
  if (APP.logs) status.push(SN_LOG.written);
  return JSON.stringify(status);
}
