/**
 * One activation, by the firmware's tables, at any degree. It takes the turns of a safe node where
 * nothing is rough, which are nearly all: there the node is free, and Slope Initiation only reopens
 * it. The readable rules take the rest.
 */
import { activate } from "../../protocol/activate.ts";
import { type Coin, MAX_HEIGHT, SELF, sameNode } from "../../protocol/node.ts";
import { Flag, Index, States } from "../../tables/format.ts";
import { generateTables } from "../../tables/generate.ts";
import { FAR, LOOKS, NOBODY, ROUGH, ROW, type Store } from "./store.ts";

const { edges, pointers, concerns, faces } = generateTables();

/** A table by 256 x own slope + a neighbour's low byte. A rough neighbour allows nothing. */
function bySlope(ofCase: (edge: number) => number): Int32Array {
  return Int32Array.from({ length: 3 * 256 }, (_, index) => {
    const [slope, byte] = [index >> 8, index & 0xff];
    if (byte === NOBODY) return -1;
    return byte < edges.length ? ofCase((byte + 39 * (4 - slope)) % edges.length) : 0;
  });
}

const EDGES = bySlope((edge) => edges[edge]);
const POINTERS = bySlope((edge) => pointers[Math.floor(edge / 3)]);
const AS_ROOT = States.OfRoot | ~States.All;

export class Kernel {
  readonly #store: Store;
  readonly #cells: Uint16Array;
  readonly #links: Int32Array;
  readonly #coin: Coin;

  // The node in hand.
  #v = 0;
  #begin = 0;
  #end = 0;
  #slope = 0;
  #state = 0;
  #port = 0;
  /** What all its edges allow, and what its pointer allows. */
  #allowed = 0;
  #pointed = 0;

  constructor(store: Store, coin: Coin) {
    this.#store = store;
    this.#cells = store.cells;
    this.#links = store.links;
    this.#coin = coin;
  }

  /** Activates v. If that changes it, its neighbours wake; if not, it sleeps. */
  act(v: number): void {
    const { awake } = this.#store;
    const links = this.#links;
    if (this.#take(v) ? this.#actByTables() : this.#actByRules()) {
      for (let at = this.#begin; at < this.#end; at++) {
        const w = links[at] >> 7;
        awake[w >> 5] |= 1 << (w & 31);
      }
    } else awake[v >> 5] &= ~(1 << (v & 31));
  }

  /** Whether v is as it would be in a stable component. It may say no where anything is rough. */
  isSettled(v: number): boolean {
    return this.#take(v) && (this.#port === SELF || (this.#allowed & Flag.NotUnder) === 0);
  }

  #actByRules(): boolean {
    const store = this.#store;
    const before = store.nodeAt(this.#v);
    const { node } = activate(before, store.viewsAt(this.#v), this.#coin);
    store.write(this.#v, node);
    store.markIfRough(this.#v);
    return !sameNode(before, node);
  }

  #actByTables(): boolean {
    const state = this.#state;
    const port = this.#port;
    if (port !== SELF) {
      const open = (this.#allowed & this.#pointed) ^ Flag.Quiet;
      if ((open & concerns[state]) === 1 << state) return false;
    }
    const rose = port !== SELF && this.#float();
    this.#cycle();
    if (!rose && this.#state === state && this.#port === port) return false;
    const store = this.#store;
    store.set(this.#v, 39 * this.#slope + 3 * this.#state, this.#port);
    if (rose && ++store.heights[this.#v] === MAX_HEIGHT) store.markIfRough(this.#v);
    return true;
  }

  /** Takes v in hand, and says whether it is safe with nothing rough in sight. */
  #take(v: number): boolean {
    const cell = this.#cells[v];
    const first = this.#links[ROW * v];
    const slope = ((cell & LOOKS) / 39) | 0;
    this.#v = v;
    this.#begin = first < 0 ? -first : ROW * v;
    this.#end = first < 0 ? this.#links[ROW * v + 1] : ROW * v + ROW;
    if ((cell & ROUGH) !== 0) return false;
    this.#slope = slope;
    this.#state = (((cell & LOOKS) - 39 * slope) / 3) | 0;
    this.#port = this.#store.portOf(v);
    this.#look();
    return (((this.#allowed & this.#pointed) >> this.#state) & 1) === 1;
  }

  #look(): void {
    const cells = this.#cells;
    const links = this.#links;
    const table = this.#slope << 8;
    let allowed = -1;
    for (let at = this.#begin, end = this.#end; at < end; at++) {
      const link = links[at];
      const cell = cells[link >> 7];
      const code = cell >> 8;
      let atMe = +(code === (link & FAR));
      if (code === FAR) atMe &= +this.#pointsHere(link >> 7);
      allowed &= EDGES[table + (cell & 0xff) + 2 * +(code !== 0) - atMe];
    }
    this.#allowed = allowed;
    this.#pointed = this.#port === SELF ? AS_ROOT : POINTERS[this.#caseOn(this.#port)];
  }

  #pointsHere(w: number): boolean {
    return this.#store.portOf(w) === this.#store.graph.portTo(w, this.#v);
  }

  /** The case of an edge, short of where its far end points. */
  #caseOn(port: number): number {
    return (this.#slope << 8) + (this.#cells[this.#links[this.#begin + port] >> 7] & 0xff);
  }

  /** Enters the first of `states` that is safe, keeping the pointer. */
  #go(states: number): void {
    const safe = states & this.#allowed & this.#pointed;
    if (safe !== 0) this.#state = 31 - Math.clz32(safe & -safe);
  }

  /** The same, but pointing at `port`, and only if the neighbour there has none of `flags`. */
  #goTo(port: number, flags: number, states: number): boolean {
    const edge = this.#caseOn(port);
    if ((EDGES[edge] & flags) !== 0 || (states & POINTERS[edge]) === 0) return false;
    this.#port = port;
    this.#pointed = POINTERS[edge];
    this.#go(states);
    return true;
  }

  /** `goTo` for some neighbour: the one pointed at, then in port order. */
  #seek(flags: number, wanted: number): boolean {
    const states = wanted & this.#allowed;
    if (states === 0 || (this.#allowed & flags) !== 0) return false;
    if (this.#port !== SELF && this.#goTo(this.#port, flags, states)) return true;
    for (let port = 0; port < this.#end - this.#begin; port++) {
      if (this.#goTo(port, flags, states)) return true;
    }
    return false;
  }

  /** Float 1 and Float 2. Says whether the node rose. */
  #float(): boolean {
    const own = 1 << this.#state;
    const concern = concerns[this.#state];
    if ((concern & ~this.#pointed & (Flag.Footed | Flag.FootedInE0)) !== 0) {
      this.#seek(this.#state === Index.E0 ? Flag.NotUnder : Flag.NotFooting, own);
    }
    if ((concern & this.#allowed & this.#pointed & Flag.Floats) === 0) {
      this.#go((concern & States.All) ^ own);
      return false;
    }
    this.#state = Index.F0;
    this.#slope = (this.#slope + 1) % 3;
    this.#look();
    return true;
  }

  /** Cycle 1, Cycle 2 and Infect. */
  #cycle(): void {
    const root = this.#port === SELF;
    const allowed = this.#allowed;
    const concern = concerns[this.#state];
    const wave = root ? 0 : concern & ~allowed & (Flag.NotA | Flag.NotC1);
    if (root && this.#state === Index.B0) {
      if ((allowed & States.C) === States.C) this.#go(States.C0 << this.#coin());
    } else if (wave === 0 || !this.#seek(wave, wave === Flag.NotA ? States.A : States.C1)) {
      if ((concern & allowed & Flag.Cycles) !== 0) this.#go(faces[this.#state] >> 13);
      if (root && this.#state === Index.D0) this.#go(States.A);
    }
    const infection = concerns[this.#state] & ~allowed & Flag.Healthy;
    if (infection !== 0) this.#seek(infection, this.#state === Index.D0 ? States.D1 : States.E);
  }
}
