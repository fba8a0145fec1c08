import { expect, test } from "vitest";
import { assemble } from "../../src/tape/assemble.ts";
import { BUILT_IN } from "../../src/tape/built-in.ts";

const HEAD = "pebbles p q\nclock 2\n";

test("letter case, line ends, tabs, commas and a label on its own line make no difference", () => {
  const clean = BUILT_IN.get("triangle");
  const untidy = clean
    .toUpperCase()
    .replace("ME A B", "ME, A, B")
    .replaceAll(": ", ":\n\n\t")
    .replaceAll("\n", "\r\n");
  expect(assemble(untidy)).toEqual(assemble(clean));
});

test.each([
  ["", /needs a line such as "pebbles/],
  ["pebbles p\ncommit", /needs a line such as "clock/],
  [`version 2\n${HEAD}commit`, /line 1: .*version 1 only/],
  [`My program\n${HEAD}commit`, /line 1: "my" is not one of first, .*comment begins with #/],
  [`${HEAD}constructor p\ncommit`, /line 3: "constructor" is not one of/],
  [`${HEAD}first r\ncommit`, /line 3: "r" is not one of the pebbles, p, q/],
  [`${HEAD}look p\ncommit`, /line 3: look takes 2 operands/],
  [`${HEAD}write p 16\ncommit`, /line 3: "16" is not a whole number from 0 to 15/],
  [`${HEAD}right p then away\ncommit`, /line 3: there is no label "away"/],
  [`${HEAD}a: first p else a\ncommit`, /line 3: "else" has no meaning/],
  [`${HEAD}a: first p\na: commit`, /line 4: the label "a" is used twice/],
  [`${HEAD}commit\nfirst p`, /line 4: .*run off its end/],
  [`${HEAD}a: first p then a`, /no commit/],
  [`${HEAD}clock 3\ncommit`, /line 3: clock is set twice/],
  ["pebbles p p\nclock 1\ncommit", /line 1: .*each once/],
  ["pebbles p\nclock 9\ncommit", /line 2: "9" is not a whole number from 1 to 8/],
])("refuses %j", (text, message) => {
  expect(() => assemble(text)).toThrow(message);
});

test("refuses a program past the size limit", () => {
  expect(() => assemble(HEAD + "commit\n".repeat(20_000))).toThrow(/100,000 characters/);
});
