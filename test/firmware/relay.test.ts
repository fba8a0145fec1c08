/** One board's part in passing packets, with the test as its neighbours. */
import { crc32 } from "node:zlib";
import { describe, expect, test } from "vitest";
import { buildFirmware } from "../../firmware/build/build.ts";
import { Reg, Row } from "../../firmware/format/registers.ts";
import { Relay } from "../../firmware/format/relay.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { below, seeded } from "../../src/random.ts";
import { bareBoard, frameOf, KERNELS } from "../support/bare-board.ts";

const type = "ESPRUINOBOARD";

function packetOf(...words) {
  const bytes = Buffer.alloc(Relay.Bytes);
  for (const [at, word] of words.entries()) bytes.writeInt32LE(word | 0, 4 * at);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), Relay.Bytes - 4);
  return bytes;
}

describe.each(KERNELS)("a relay (%s)", (kernel) => {
  async function started(options) {
    const defaults = settingsFor(profileFor(type));
    const board = bareBoard(await buildFirmware({ defaults, hooks: true, kernel, ...options }), {
      type,
    });
    /** What comes out, as ports and packets. */
    const give = (port, bytes) => {
      board.receive(port, bytes);
      return board.sent.flatMap((sent, out) => sent.splice(0).map((packet) => [out, packet]));
    };
    return { board, give };
  }

  // These bytes are the frozen format. Boards of every release must go on doing this.
  test("passes a packet on, and its reply back, with the route turned round", async () => {
    const { give } = await started();
    const there = packetOf(0x1400215a, 0o7321, 11, 12, 13, 14, 15);
    expect(give(0, there)).toEqual([[2, packetOf(0x1400225a, 0o7301, 11, 12, 13, 14, 15)]]);
    expect(give(2, packetOf(0x1400a25a, 0o7301, 21))).toEqual([
      [0, packetOf(0x1400a15a, 0o7321, 21)],
    ]);
  });

  test("answers a request at the end of its route, and gives later parts when asked", async () => {
    const { give } = await started();
    const [[port, first]] = give(1, packetOf(0x0400005a, 0x200, crc32(Buffer.from([0, 2, 0, 0]))));
    const [[, second]] = give(1, packetOf(0x0419005a));
    const data = (packet) => packet.toString("latin1", 4, 28);
    expect([port, first.readUInt32LE(0) & 0xfc03ffff, second.readUInt32LE(0)]).toEqual([
      1, 0x0403805a, 0x0419805a,
    ]);
    expect(data(first) + data(second)).toMatch(/^\["ESPRUINOBOARD",.*"1",1,1,4,1,[01],\d+/);
  });

  test("refuses a request whose own CRC is wrong", async () => {
    const { give } = await started();
    expect(give(1, packetOf(0x0400005a, 0x200, 1))).toEqual([[1, packetOf(0x0403805a)]]);
  });

  test("takes no packet with a bit flipped, and finds frames and packets among each other", async () => {
    const { board, give } = await started();
    const sound = packetOf(0x205a, 0o73);
    for (let bit = 0; bit < 8 * Relay.Bytes; bit++) {
      const damaged = Buffer.from(sound);
      damaged[bit >> 3] ^= 1 << (bit & 7);
      expect(give(0, damaged)).toEqual([]);
    }
    give(0, Buffer.alloc(64));
    const echo = frameOf({ tag: board.register(Reg.Tag) });
    const stream = Buffer.concat([sound.subarray(0, 9), sound, echo, sound, sound, echo]);
    expect(give(0, stream)).toHaveLength(3);
    expect([...stream].flatMap((byte) => give(0, Buffer.of(byte)))).toHaveLength(3);
    expect(board.portRegister(Row.Echoes, 0)).toBe(4);
  });

  test("any packet dies out, even where every port leads back to the board, and none is printed", async () => {
    const { board, give } = await started();
    const random = seeded("1", "packets");
    let longest = 0;
    for (let run = 0; run < 400; run++) {
      const words = Array.from({ length: 7 }, () => below(random, 2 ** 32));
      // Routes of ports that exist.
      const route = words.slice(1, 4).map((word) => (run % 2 ? word & 0o3333333333 : word));
      let [flying, wires] = [
        [[0, packetOf((words[0] << 8) | Relay.Sync, ...route, ...words.slice(4))]],
        0,
      ];
      for (; flying.length > 0 && wires < 100; wires++) flying = give(...flying[0]);
      longest = Math.max(longest, wires);
    }
    expect(longest).toBeGreaterThan(40);
    expect(longest).toBeLessThanOrEqual(62);
    expect(board.printed).toEqual([]);
  });

  test("a build without the relay passes nothing on", async () => {
    const { board, give } = await started({ relay: false });
    expect([give(0, packetOf(0x205a, 0o73)), board.SN.p]).toEqual([[], undefined]);
  });
});
