/** Loads and stores as JavaScript. Whatever is unaligned or outside the map is left to rp2040js. */

export interface Region {
  readonly name: "ram" | "flash" | "stack";
  readonly start: number;
  readonly bytes: number;
}

/** Where compiled code may reach, with the likeliest region first. */
export interface MemoryMap {
  readonly loads: readonly Region[];
  readonly stores: readonly Region[];
  /** The only one that is tried for an address that counts from SP. */
  readonly stack: Region;
}

export const LEAVE = "LEAVE;";

/** A region's bytes, under the names that compiled code uses. */
export function viewsOf(name: Region["name"], { buffer, byteOffset, length }: Uint8Array): object {
  return {
    [`${name}8`]: new Uint8Array(buffer, byteOffset, length),
    [`${name}16`]: new Uint16Array(buffer, byteOffset, length >> 1),
    [`${name}32`]: new Int32Array(buffer, byteOffset, length >> 2),
  };
}

/** Runs `code` with the offset in `a`, in the region where `count` aligned cells from `address` lie. */
function within(
  map: MemoryMap,
  loads: boolean,
  address: string,
  [size, count]: [number, number],
  code: (view: string) => string,
): string {
  const regions = address.startsWith("r13") ? [map.stack] : loads ? map.loads : map.stores;
  const tries = regions.map(
    ({ name, start, bytes }) =>
      `if((a=(${address}-${start})|0)>>>0<=${bytes - size * count}&&!(a&${size - 1})){${code(name + 8 * size)}}else `,
  );
  return tries.join("") + LEAVE;
}

/** Loads or stores `size` bytes. */
export function one(
  map: MemoryMap,
  loads: boolean,
  register: string,
  address: string,
  size: number,
  extendsSign = false,
): string {
  const spare = extendsSign ? `<<${32 - 8 * size}>>${32 - 8 * size}` : "";
  return within(map, loads, address, [size, 1], (view) => {
    const cell = `${view}[a>>${size >> 1}]`;
    return loads ? `${register}=${cell}${spare}` : `${cell}=${register}`;
  });
}

/** Loads or stores several words, from `address` up. */
export function several(
  map: MemoryMap,
  loads: boolean,
  registers: readonly string[],
  address: string,
): string {
  const move = (name: string, cell: string) => (loads ? `${name}=${cell};` : `${cell}=${name};`);
  return within(map, loads, address, [4, registers.length], (view) =>
    registers.map((name, at) => move(name, `${view}[(a>>2)+${at}]`)).join(""),
  );
}
