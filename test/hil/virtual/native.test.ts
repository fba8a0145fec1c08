import { describe, expect, it } from "vitest";
import { profileFor } from "../../../hil/rig/profile.ts";
import { bench, connect, PICO } from "./bench.ts";
import { ACCUMULATE, install } from "./thumb-programs.ts";

async function board(halfwords = ACCUMULATE, signature = "int(int,int,int)", profile = PICO) {
  const { network, consoles, wait } = await bench({ boards: [profile] });
  const said = await consoles[0].run(install(halfwords, signature));
  return { ...consoles[0], network, wait, said };
}

describe("E.nativeCall on the stand-in", () => {
  it("shares its bytes with the array that the string came from", async () => {
    const { ask } = await board();
    expect(await ask("(W[0]=100,[N(1,2,3),W[0],E.defrag(),N(1,0,0)])")).toEqual([
      106,
      106,
      null,
      107,
    ]);
  });

  it("runs any other string as a private copy", async () => {
    const { ask } = await board();
    const copy = 'W[0]=5,C=E.nativeCall(65,"int(int,int,int)",atob(btoa(M)))';
    expect(await ask(`(${copy},[C(1),C(1),W[0]])`)).toEqual([6, 7, 5]);
  });

  it.each([
    ["int(int,int,int)", "2.9,-1.9", 1],
    ["int(int,int,int)", "4294967301.5,NaN,Infinity", 5],
    ["int(int,int,int)", '"12",true,[3]', 16],
    ["int (bool, bool)", '7,"",9', 1],
    ["bool(int)", "2", true],
    ["void(int)", "2", null],
  ])("converts for %s (%s)", async (signature, args, result) => {
    const { ask } = await board(ACCUMULATE, signature);
    expect(await ask(`[N(${args})]`)).toEqual([result]);
  });

  it.each(["double(int)", "int(JsVar)", "int(int,int,int,int,int)"])("refuses %s", async (bad) => {
    expect((await board(ACCUMULATE, bad)).said).toContain(`lacks the signature "${bad}"`);
  });

  it("refuses a board that runs no Thumb code", async () => {
    const { said } = await board(ACCUMULATE, "int(int)", { ...PICO, nativePeriodMs: undefined });
    expect(said).toContain("PICO_R1_3 does not run Thumb code");
  });

  it("charges the cycles at the board's speed", async () => {
    const profile = { ...profileFor("ESPR_RP2040_PICO"), clockError: 0 };
    // subs r0,#1; bne back; bx lr: three cycles a turn
    const { ask } = await board([0x3801, 0xd1fd, 0x4770], "int(int)", profile);
    const time = (turns) => ask(`(t=getTime(),N(${turns}),getTime()-t)`);
    const seconds = (await time(900_000)) - (await time(400_000));
    expect(seconds).toBeCloseTo(1_500_000 / 125e6, 5);
  });

  it.each([
    ["a bad load", "N(0)"],
    ["an even entry", 'E.nativeCall(66,"int(int)",E.toString(M))()'],
  ])("hangs on %s, deaf to Ctrl-C, until the watchdog restarts it", async (_, call) => {
    // ldr r0,[r0]; bx lr
    const { run, type, network, wait } = await board([0x6800, 0x4770], "int(int)");
    expect(await run(`E.enableWatchdog(1);try{${call}}catch(e){};print("on")`)).toBe("");
    expect(await type("\x03\x03print(1)\n", 500)).toBe("");
    await wait(2000);
    const { ask } = await connect(network, 0);
    expect(await ask("typeof N")).toBe("undefined");
  });
});
