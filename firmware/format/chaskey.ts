/** The core of Chaskey-12 (ISO/IEC 29192-6), which the host, the JavaScript kernel and the machine code all run. */

export enum Chaskey {
  Rounds = 12,
  Words = 4,
  Bytes = 4 * Words,
}

/** Mixes the block in words 4 to 7 into the state in words 0 to 3. */
export function absorb(work: Int32Array): void {
  var a = work[0] ^ work[4];
  var b = work[1] ^ work[5];
  var c = work[2] ^ work[6];
  var d = work[3] ^ work[7];
  var round: number = Chaskey.Rounds;
  while (round--) {
    a = (a + b) | 0;
    b = ((b << 5) | (b >>> 27)) ^ a;
    c = (c + d) | 0;
    d = ((d << 8) | (d >>> 24)) ^ c;
    a = (((a << 16) | (a >>> 16)) + d) | 0;
    d = ((d << 13) | (d >>> 19)) ^ a;
    c = (c + b) | 0;
    b = ((b << 7) | (b >>> 25)) ^ c;
    c = (c << 16) | (c >>> 16);
  }
  work.set([a, b, c, d], 0);
}
