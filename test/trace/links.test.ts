import { expect, test } from "vitest";
import { wiringOf } from "../../src/model/wiring.ts";
import { Excuses } from "../../src/trace/excuses.ts";
import { NOTHING_IMPOSED } from "../../src/trace/format.ts";
import { LinkChecker } from "../../src/trace/links.ts";

const header = {
  periodMs: 17,
  boards: ["a", "b"].map((name) => ({ name, ports: 1 })),
  wires: [[0, 1].map((board) => ({ board, port: 0 }))],
};

test.each([
  [[[0, 0]], undefined],
  [[], "link"],
])("a link comes back in a record dated before the last, with damage on %j", (damaged, kind) => {
  const wiring = wiringOf(header);
  const excuses = new Excuses(header, wiring);
  excuses.impose({ ...NOTHING_IMPOSED, t: 0, damaged });
  const links = new LinkChecker(header, wiring, excuses);
  const step = (t, rewired) => links.take({ type: "step", board: 0, t, read: [{}], rewired });
  step(9020, []);
  expect(step(9000, [0])?.kind).toBe(kind);
});
