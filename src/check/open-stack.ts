import { hash } from "./hash.ts";

/** A typed array of twice the length, with the same contents. */
export function doubled<T extends Int32Array | Float64Array>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(2 * array.length);
  larger.set(array);
  return larger;
}

export const ABSENT = -1;

/**
 * The configurations whose component is not yet complete, with a way to find each one's position.
 * They are few, so the search needs a number only for these, and one bit for all the rest.
 */
export class OpenStack {
  length = 0;
  codes = new Float64Array(1024);
  /** Hash chains, newest first, so that a pop undoes a push exactly. */
  #heads = new Int32Array(1024).fill(ABSENT);
  #links = new Int32Array(1024);

  positionOf(code: number): number {
    let at = this.#heads[hash(code) & (this.#heads.length - 1)];
    while (at !== ABSENT && this.codes[at] !== code) at = this.#links[at];
    return at;
  }

  push(code: number): void {
    if (this.length === this.codes.length) this.#grow();
    this.codes[this.length] = code;
    this.#link(this.length++);
  }

  pop(): number {
    const code = this.codes[--this.length];
    this.#heads[hash(code) & (this.#heads.length - 1)] = this.#links[this.length];
    return code;
  }

  #link(at: number): void {
    const bucket = hash(this.codes[at]) & (this.#heads.length - 1);
    this.#links[at] = this.#heads[bucket];
    this.#heads[bucket] = at;
  }

  #grow(): void {
    this.codes = doubled(this.codes);
    this.#links = new Int32Array(this.codes.length);
    this.#heads = new Int32Array(this.codes.length).fill(ABSENT);
    for (let at = 0; at < this.length; at++) this.#link(at);
  }
}
