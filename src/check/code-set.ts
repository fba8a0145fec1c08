/** Sets of configuration codes, kept as bits in words of 32. */
import { hash } from "./hash.ts";

export interface CodeSet {
  has(code: number): boolean;
  add(code: number): void;
}

/** A bit for every code, for a search that will visit them all. */
export class DenseSet implements CodeSet {
  readonly #words: Int32Array;

  constructor(size: number) {
    this.#words = new Int32Array(Math.ceil(size / 32));
  }

  has(code: number): boolean {
    return (this.#words[(code / 32) >>> 0] & (1 << code)) !== 0;
  }

  add(code: number): void {
    this.#words[(code / 32) >>> 0] |= 1 << code;
  }
}

/** Each shard grows by itself, so the set is never in memory twice. */
const SHARDS = 256;
const MOST_LOAD = 0.75;
const GROWTH = 1.5;

/** The slot that holds a word, or the empty one where it belongs. */
function slotOf(shard: Int32Array, word: number, scattered: number): number {
  const low = word | 0;
  const high = (word * 2 ** -32) | 0;
  let at = 3 * (((scattered >>> 8) * (shard.length / 3) * 2 ** -24) | 0);
  while (shard[at + 2] !== 0 && (shard[at] !== low || shard[at + 1] !== high)) {
    at += 3;
    if (at === shard.length) at = 0;
  }
  return at;
}

/** Only the words that are not empty, in hash tables. A slot is a word's number and its bits. */
export class SparseSet implements CodeSet {
  readonly #shards = Array.from({ length: SHARDS }, () => new Int32Array(3 * 16));
  readonly #used = new Int32Array(SHARDS);

  has(code: number): boolean {
    const word = Math.floor(code / 32);
    const scattered = hash(word);
    const shard = this.#shards[scattered & (SHARDS - 1)];
    return (shard[slotOf(shard, word, scattered) + 2] & (1 << code)) !== 0;
  }

  add(code: number): void {
    const word = Math.floor(code / 32);
    const scattered = hash(word);
    const index = scattered & (SHARDS - 1);
    const shard = this.#shards[index];
    const at = slotOf(shard, word, scattered);
    const isNew = shard[at + 2] === 0;
    shard[at] = word;
    shard[at + 1] = word * 2 ** -32;
    shard[at + 2] |= 1 << code;
    if (isNew && ++this.#used[index] > (MOST_LOAD * shard.length) / 3) this.#grow(index);
  }

  #grow(index: number): void {
    const old = this.#shards[index];
    const shard = new Int32Array(3 * Math.ceil((GROWTH * old.length) / 3));
    for (let from = 0; from < old.length; from += 3) {
      if (old[from + 2] === 0) continue;
      const word = (old[from] >>> 0) + old[from + 1] * 2 ** 32;
      const to = slotOf(shard, word, hash(word));
      for (let field = 0; field < 3; field++) shard[to + field] = old[from + field];
    }
    this.#shards[index] = shard;
  }
}
