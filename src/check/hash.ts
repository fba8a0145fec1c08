/** Scatters a whole number of up to 53 bits over a signed 32-bit one. */
export function hash(key: number): number {
  let h = Math.imul((key | 0) ^ Math.imul((key * 2 ** -32) | 0, 0x9e3779b1), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 15), 0xc2b2ae35);
  return h ^ (h >>> 16);
}
