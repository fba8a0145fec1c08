/**
 * One activation, by table: a second implementation of src/protocol. Espruino re-parses source as it
 * runs and pays even for branches not taken, so the common case, a node that has no move, is kept
 * short and the rest is in functions of its own. Words are as in format/fields.ts.
 *
 * Throughout the runtime, a `const` that only the next line reads costs nothing, since esbuild puts
 * its value there. An assignment stays inside an expression where a line of its own would add code.
 */
import { bitNumbers, concerns, edges, faces, legal, pointers } from "slopenet:tables";
import { Edge, Flag, Index, Lookup, States } from "../../src/tables/format.ts";
import { Root, StateByte, Word } from "../format/fields.ts";

export enum Coin {
  /** Makes `activate` only find out whether the node is safe. */
  None = -1,
}

// Scratch. Every activation writes each of these before it reads it.
/** What all the edges allow, and what the pointer allows. */
let allowed: number;
let pointed: number;
let state: number;
let slope: number;
let height: number;
/** 0 at a root, or port + 1. */
let pointer: number;
let closed: number;
/** Non-zero if anything nearby is closed or off its slope, so that Slope Initiation may have work. */
let rough: number;
let free: boolean;
/** The edge case on each port + 1. */
const cases = new Uint8Array(16);
let views: Int32Array;
let live: number;
/** Whether the latest activation found its node safe. */
export let safe: number;

/** Sorts the live edges into their cases, and finds what they and the pointer allow. */
function look(): void {
  allowed = -1;
  pointed = pointer ? 0 : States.OfRoot | ~States.All;
  for (var view: number, edge: number, port = 0, rest = live; rest; rest >>= 1) {
    view = views[port++];
    if (rest & 1) {
      if ((view & StateByte.Mask) > StateByte.Last) view = (view & ~StateByte.Mask) | Root.Crash;
      // Without its closed bit, the state byte is the case as seen from slope 1. Adding 1 - slope
      // sides (4 - slope, mod 3) gives the case as seen from here.
      cases[port] = edge =
        (((view & StateByte.Mask) >> 1) + (4 - slope) * Edge.PerSide) % Edge.Cases;
      allowed &= edges[edge];
      // Zero if the neighbour is open, and its height + 1 is ours + its side.
      rough |=
        ((view & Word.HeightAndClosed) + Word.HeightUnit) ^
        ((height + edge / Edge.PerSide) << Word.HeightShift);
      if (port === pointer) pointed = pointers[(edge / Edge.PerState) | 0];
    }
  }
}

/** Calls `visit` with each live neighbour's being a root, its closed bit, slope and height. */
function forNeighbours(
  visit: (root: boolean, closed: number, slope: number, height: number, edge: number) => void,
): void {
  for (var byte: number, port = 0; live >> port; port++) {
    if ((live >> port) & 1) {
      byte = views[port] & StateByte.Mask;
      if (byte > StateByte.Last) byte = Root.Crash;
      visit(
        byte % StateByte.PerState < StateByte.PointsAtMe,
        byte & StateByte.Closed,
        (byte / StateByte.PerSlope) | 0,
        (views[port] >> Word.HeightShift) & Word.MaxHeight,
        cases[port + 1],
      );
    }
  }
}

/** Enters the first of `states` that is safe and that the Interface allows, pointing at `port`. */
function go(states: number, port: number): number {
  var mask = port ? pointers[(cases[port] / Edge.PerState) | 0] : pointed;
  var face = pointer ? faces[state] : port ? 0 : -1;
  states &= allowed & mask & (free ? States.All : face & States.All);
  // Of several states, only the lowest bit is kept.
  const found = (states &= -states);
  if (found) {
    if (!(states & face)) closed = 1;
    state = bitNumbers[states % Lookup.BitModulus];
    pointer = port;
    pointed = mask;
  }
  return states;
}

/** `go` for some neighbour that has none of `flags`: the one pointed at, then in port order. */
function seek(flags: number, states: number): number {
  if (!(allowed & flags)) {
    // `port` is 0 for one that is not live, and otherwise counts from 1.
    for (var next = 0, port = pointer; live >> next || port; port = (live >> next++) & 1 && next) {
      const suits = port && !(edges[cases[port]] & flags);
      if (suits && go(states, port)) return 1;
    }
  }
  return 0;
}

/** Float 1 and Float 2. */
function floatUp(): void {
  var concern = concerns[state];
  const lacksFooting = concern & ~pointed & Flag.Quiet;
  if (lacksFooting) {
    seek(state === Index.E0 ? Flag.NotUnder : Flag.NotFooting, 1 << state);
  }
  const rises = free && concern & allowed & pointed & Flag.Floats;
  if (rises) {
    state = Index.F0;
    closed = rough = 1;
    slope = (slope + 1) % 3;
    look();
  } else {
    const towardFloat = (concern = (concern & States.All) ^ (1 << state));
    if (towardFloat & allowed) go(concern, pointer);
  }
}

/** Cycle 1, Cycle 2 and Infect. */
function cycle(coin: number): void {
  var flags = pointer && concerns[state] & ~allowed & (Flag.NotA | Flag.NotC1);
  if (!pointer && state === Index.B0) {
    if ((allowed & States.C) === States.C) go(States.C0 << coin, 0);
  } else {
    const tookCycle1 = flags && seek(flags, flags & Flag.NotA ? States.A : States.C1);
    if (!tookCycle1) {
      const takesCycle2 = concerns[state] & allowed & Flag.Cycles;
      if (takesCycle2) go(faces[state] >> Lookup.NextShift, pointer);
      if (!pointer && state === Index.D0) go(States.A, 0);
    }
  }
  const infected = (flags = concerns[state] & ~allowed & Flag.Healthy);
  if (infected) seek(flags, state === Index.D0 ? States.D1 : States.E);
}

/** Crash and Repair. */
function mend(): void {
  var states = pointed;
  // Repair's result need only be legal.
  allowed |= States.A;
  forNeighbours((root, _closed, _slope, _height, edge) => {
    allowed &= legal[edge] | ~States.A;
    // Two roots are always legal, and a root over a non-root crashes.
    if (pointer || !root) states &= pointer || edge > Edge.LastUnder ? legal[edge] : 0;
  });
  rough = 1;
  // A node that is not legal crashes, and a crash stays one.
  if (!((states >> state) & 1) || (closed && !pointer)) {
    state = pointer = 0;
    closed = 1;
  } else {
    if (!pointer) state = Index.A;
    if (!pointer || (1 << state) & (States.C | States.E)) seek(Flag.NotA | Flag.NotUnder, States.A);
  }
}

/** Zero, Shorten, Match and Open. `own` and `its` are the paper's updated heights. */
function initiateSlope(): void {
  var own = closed && !pointer ? height : height + ((slope + 3 - (height % 3)) % 3);
  var least = 1e6;
  var most = 0;
  var zero = !pointer && own > 0;
  var askew = false;
  /** A bit for each slope at which there is a non-root. */
  var slopes = 0;
  forNeighbours((root, shut, itsSlope, its) => {
    if (!(root && shut)) its += (itsSlope + 3 - (its % 3)) % 3;
    if (its < least) least = its;
    if (its > most) most = its;
    if (its % 3 !== itsSlope) askew = true;
    if (!root) slopes |= 1 << itsSlope;
    if (!pointer) zero = zero && !(root && its < own);
    else if ((root && its > own) || (its === own && (itsSlope + 1) % 3 === slope)) zero = true;
  });
  height = zero || own > Word.MaxHeight ? 0 : Math.min(own, least + 1);
  if (zero || height !== own) {
    state = pointer = 0;
    closed = 1;
  }
  // Match lowers the slope until a non-root is over the node.
  while (slope !== height % 3 && !((slopes >> ((slope + 1) % 3)) & 1)) slope = (slope + 2) % 3;
  if (slope === height % 3 && !askew && most < height + 2) {
    // A root stays closed while it is over a non-root.
    const opens = pointer || !((slopes >> ((slope + 2) % 3)) & 1);
    if (opens) closed = 0;
  }
}

function move(coin: number): number {
  free = !closed && (allowed & Flag.NotRootOver) > 0;
  if (rough) {
    forNeighbours((root, shut) => {
      if (root && shut) free = false;
    });
  }
  if (!safe || (closed && !pointer)) mend();
  else {
    if (pointer) floatUp();
    cycle(coin);
  }
  // Where all is smooth, Slope Initiation only reopens the node.
  if (rough) initiateSlope();
  else closed = 0;
  return (
    (slope * StateByte.PerSlope + state * StateByte.PerState + closed) |
    (height << Word.HeightShift) |
    (pointer << Word.PointerShift)
  );
}

/** A word whose low byte is no node's stands for a crash. */
export function wellFormed(node: number): number {
  const malformed =
    (node & StateByte.Mask) > StateByte.Last ||
    (node & StateByte.Mask) % StateByte.PerState > StateByte.Closed;
  return malformed ? (node & Word.Height) | Root.Crash : node;
}

/** Returns the node's next word. `livePorts` has a bit for each of up to 15 `portViews` that is an edge. */
export function activate(
  node: number,
  portViews: Int32Array,
  livePorts: number,
  coin: number,
): number {
  var byte = node & StateByte.Mask;
  const malformed = byte > StateByte.Last || byte % StateByte.PerState > StateByte.Closed;
  if (malformed) byte = (node = wellFormed(node)) & StateByte.Mask;
  views = portViews;
  live = livePorts;
  state = ((byte % StateByte.PerSlope) / StateByte.PerState) | 0;
  slope = (byte / StateByte.PerSlope) | 0;
  height = (node >> Word.HeightShift) & Word.MaxHeight;
  pointer = node >>> Word.PointerShift;
  // Closed, off its slope, or a root above 0.
  rough = (closed = byte & StateByte.Closed) | ((height % 3) ^ slope) | (pointer ? 0 : height);
  look();
  safe = ((allowed & pointed) >> state) & (pointer || allowed & Flag.NotUnder ? 1 : 0);
  // Of all that concerns a node with no move, only the bit of its own state is left.
  const mayMove =
    rough || !pointer || (((allowed & pointed) ^ Flag.Quiet) & concerns[state]) !== 1 << state;
  return mayMove && coin > Coin.None ? move(coin) : node;
}
