export const DATA_BYTES = 64;

/** Adds its three arguments to the first word of data, and returns that word. */
export const ACCUMULATE = [
  0x467b, // mov r3,pc
  0x3b44, // subs r3,#68
  0x1840, // adds r0,r0,r1
  0x1880, // adds r0,r0,r2
  0x6819, // ldr r1,[r3]
  0x1840, // adds r0,r0,r1
  0x6018, // str r0,[r3]
  0x4770, // bx lr
];

/** A buffer of data and then code, in whole words. */
export function bufferWith(halfwords) {
  const memory = new Uint8Array(DATA_BYTES + 4 * Math.ceil(halfwords.length / 2));
  new Uint16Array(memory.buffer).set(halfwords, DATA_BYTES / 2);
  return memory;
}

/** Board code that makes the buffer `M`, its words `W` and the function `N`. */
export function install(halfwords, signature = "int(int,int,int)") {
  const memory = bufferWith(halfwords);
  const code = Buffer.from(memory.subarray(DATA_BYTES)).toString("base64");
  return (
    `M=new Uint8Array(${memory.length});M.set(atob("${code}"),${DATA_BYTES});W=new Int32Array(M.buffer);` +
    `N=E.nativeCall(${DATA_BYTES + 1},"${signature}",E.toString(M));`
  );
}
