import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lineReader, MAX_LINE } from "../../../hil/console/line-reader.ts";
import { parseReply } from "../../../hil/console/reply.ts";

const replyLine = (tag, payload) => `~${tag} 7 ${payload} ${crc32(`${tag} 7 ${payload}`)}\r`;

async function read(stream, sizes) {
  const lines = [];
  const take = lineReader({ line: (text) => lines.push(text), flow: () => {} });
  for (let at = 0, cut = 0; at < stream.length; at += sizes[cut++ % sizes.length]) {
    take(stream.subarray(at, at + sizes[cut % sizes.length]));
  }
  await new Promise(setImmediate);
  return lines;
}

test("replies are found after any garbage, however the stream is cut", async () => {
  const garbage = fc.uint8Array({ maxLength: 60 });
  const payload = fc.base64String({ maxLength: 40 });
  const cuts = fc.array(fc.integer({ min: 1, max: 80 }), { minLength: 1 });
  const property = fc.asyncProperty(
    fc.array(fc.tuple(garbage, payload), { minLength: 1 }),
    cuts,
    async (parts, sizes) => {
      const stream = Buffer.concat(
        parts.flatMap(([noise, text], n) => [noise, Buffer.from(`${replyLine(`t${n}`, text)}\n>`)]),
      );
      const lines = await read(stream, sizes);
      expect(lines).toEqual(await read(stream, [stream.length]));
      expect(lines.map(parseReply).filter((reply) => typeof reply === "object")).toEqual(
        parts.map(([, text], n) => ({ tag: `t${n}`, boot: 7, payload: text })),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("no reply with one bit flipped is taken", () => {
  const line = Buffer.from(replyLine("v1", "AAAAQQ==").trimEnd());
  expect(parseReply(line.toString())).toMatchObject({ tag: "v1" });
  for (let bit = 0; bit < 8 * line.length; bit++) {
    const damaged = Buffer.from(line);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    expect(typeof parseReply(damaged.toString("latin1"))).not.toBe("object");
  }
});

test("XON and XOFF inside a reply leave it whole", async () => {
  const line = replyLine("v1", "AAAA");
  expect(
    await read(
      Buffer.from(`${line.slice(0, 3)}\x13${line.slice(3, 9)}\x11${line.slice(9)}\n`),
      [4],
    ),
  ).toEqual([line]);
});

test("a port that never ends its line is cut into bounded ones", async () => {
  const lines = await read(Buffer.alloc(3 * MAX_LINE + 1, "x"), [1000]);
  expect(lines.map((line) => line.length)).toEqual([MAX_LINE, MAX_LINE, MAX_LINE]);
});
