import { expect, test } from "vitest";
import { loadApp } from "../../firmware/build/app/load.ts";

// Traces name their app by these, so they must outlast every change to `slopenet/app`.
test.each([
  ["count", 640480818],
  ["addresses", 1318705770],
  ["sensor", 1824183218],
  ["blink", 1150736633],
])("%s has the id that it had in the first release", async (name, id) => {
  expect((await loadApp(name)).id).toBe(id);
});
