import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { openBench } from "../../../hil/backends/open.ts";
import { readPin } from "../../../hil/faults/pins.ts";
import { openRig } from "../../../hil/index.ts";
import { Session } from "../../../hil/session.ts";
import { ESPRUINO_BIN, HAS_RP2040, NEEDS_RP2040 } from "../../support/espruino.ts";

test.skipIf(!HAS_RP2040)(
  `a console reads pins and leaves them as they were (${NEEDS_RP2040})`,
  async () => {
    const { pins, ...bench } = await openBench("line:1", { backend: "rp2040", seed: "1" });
    const session = new Session(bench);
    onTestFinished(() => session.close());
    const ask = (code) => session.consoles[0].evaluate(code, z.unknown());
    await ask(
      'D10.set(),D11.reset(),pinMode(D12,"input_pullup",true),pinMode(D13,"input"),analogWrite(D14,.5),LED1.set()',
    );
    pins(0).drive("D13", 1);
    const names = ["D10", "D11", "D12", "D13", "D14", "LED1"];
    const modes = () => ask(`[${names}].map(function(p){return getPinMode(p)})`);
    const before = await modes();
    const levels = [];
    for (const name of names) levels.push(await readPin(session, 0, name));
    expect(levels).toEqual([1, 0, 1, 1, expect.stringContaining("shows no level"), 1]);
    expect(await modes()).toEqual(before);
    expect(pins(0).read("D10")).toBe(1);
    await expect(readPin(session, 0, "E")).rejects.toThrow("has no pin E");
  },
);

test.skipIf(!ESPRUINO_BIN)(
  "the Linux interpreter evaluates expressions, and has no pins (needs ESPRUINO_BIN)",
  async () => {
    const rig = await openRig("line:1", { backend: "espruino" });
    onTestFinished(() => rig.close());
    expect(await rig.evaluate(0, '{ sum: 1 + 2, text: "a\\nb" } // note')).toEqual({
      sum: 3,
      text: "a\nb",
    });
    expect(await rig.evaluate(0, "global.calls = 0, undefined")).toBeUndefined();
    await expect(rig.evaluate(0, "calls++, nothing()")).rejects.toThrow(/threw .*nothing/);
    await expect(rig.evaluate(0, "1 +")).rejects.toThrow(/threw SyntaxError/);
    expect(await rig.evaluate(0, "calls")).toBe(1);

    const steps = [{ expect: "pin", pin: "D20", equals: 0 }];
    expect((await rig.run({ name: "x", steps })).skipped).toMatch(/no pins to read/);
  },
);
