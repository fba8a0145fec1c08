import { ROW, type Store } from "./store.ts";

/** Enough turns for their waits on memory to overlap, and few enough to stay in the cache. */
export const BATCH = 128;

/** A smaller graph stays in the processor's caches anyway. */
const LEAST_NODES = 50_000;

/**
 * In a large graph a turn would wait for memory twice in a row: for its own cell and links, and for
 * its neighbours' cells. This reads each of those for a whole batch, in short loops with no branch
 * to mispredict, so that the waits overlap. It changes nothing in the store.
 */
export class ReadAhead {
  /** Stored only so that the compiler keeps the reads. */
  checksum = 0;
  readonly #store: Store;
  readonly #rows = new Int32Array(BATCH);

  constructor(store: Store) {
    this.#store = store;
  }

  read(order: Uint32Array, from: number, to: number): void {
    const { graph, cells, links, awake } = this.#store;
    if (graph.size < LEAST_NODES) return;
    const rows = this.#rows;
    let count = 0;
    let sum = 0;
    for (let turn = from; turn < to; turn++) {
      const v = order[turn];
      rows[count] = ROW * v;
      count += (awake[v >> 5] >> (v & 31)) & 1;
    }
    for (let at = 0; at < count; at++) sum ^= links[rows[at]] ^ cells[rows[at] / ROW];
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      // A long row lies in order elsewhere, and its many reads overlap by themselves.
      if (links[row] < 0) continue;
      sum ^= cells[links[row] >> 7] ^ cells[links[row + 1] >> 7];
      sum ^= cells[links[row + 2] >> 7] ^ cells[links[row + 3] >> 7];
    }
    this.checksum = sum;
  }
}
