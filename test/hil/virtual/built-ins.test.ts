import { expect, test } from "vitest";
import { bench, PICO } from "./bench.ts";

async function readings(seed) {
  const { consoles } = await bench({ boards: [PICO, PICO], seed });
  return Promise.all(consoles.map(({ ask }) => ask("[E.getTemperature(),analogRead(A5)]")));
}

test("sensors differ between boards and seeds, and repeat with a seed", async () => {
  const [first, second] = await readings("1");
  expect(await readings("1")).toEqual([first, second]);
  expect((await readings("2"))[0]).not.toEqual(first);
  expect(second).not.toEqual(first);
  for (const [celsius, level] of [first, second]) {
    expect(Math.abs(celsius - 25)).toBeLessThan(5.25);
    expect(Math.abs(level - 0.5)).toBeLessThan(0.41);
  }
});

test("btoa pays for a flat string only when its result is long", async () => {
  const [{ ask }] = (await bench()).consoles;
  const seconds = (bytes) => ask(`(u=new Uint8Array(${bytes}),t=getTime(),btoa(u),getTime()-t)`);
  const [short, longest, flat] = [await seconds(21), await seconds(24), await seconds(27)];
  expect(flat - longest).toBeGreaterThan(50 * (longest - short));
  expect(longest).toBeGreaterThan(short);
});
