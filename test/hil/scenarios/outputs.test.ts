import { expect, test } from "vitest";
import { sameOutput } from "../../../hil/scenarios/outputs.ts";

test("a fraction as Espruino prints it is the same output", () => {
  const printed = { min: -4, means: [18.66666666666], name: "a", none: null };
  expect(sameOutput(printed, { none: null, name: "a", min: -4, means: [56 / 3] })).toBe(true);
});

test.each([
  [18.6666, 56 / 3],
  [5.0000001, 5],
  ["5", 5],
  [null, {}],
  [undefined, null],
  [[], {}],
  [[1, 2], [1]],
  [{ a: 1 }, { b: 1 }],
  [{ a: [1] }, { a: [2] }],
])("%j is not the output %j", (output, wanted) => {
  expect(sameOutput(output, wanted)).toBe(false);
});

test("a key without capitals may be written with them, as in the first release, but not the reverse", () => {
  expect(sameOutput({ min: 1, maxTemp: 2 }, { Min: 1, maxTemp: 2 })).toBe(true);
  expect(sameOutput({ maxTemp: 2 }, { maxtemp: 2 })).toBe(false);
});
