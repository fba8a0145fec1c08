/** The same code on the stand-in and on Espruino's firmware in the emulated RP2040. */
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sleep } from "../../../hil/clock.ts";
import { profileFor } from "../../../hil/rig/profile.ts";
import { standIn } from "../../../hil/virtual/espruino/stand-in.ts";
import { readImages } from "../../../hil/virtual/rp2040/images.ts";
import { emulatedPicos } from "../../../hil/virtual/rp2040/pico.ts";
import { World } from "../../../hil/virtual/world/world.ts";
import { HAS_RP2040, NEEDS_RP2040 } from "../../support/espruino.ts";
import { connect, wire } from "./bench.ts";
import { ACCUMULATE, install } from "./thumb-programs.ts";

const PROFILE = { ...profileFor("ESPR_RP2040_PICO"), clockError: 0 };
const CYCLES_A_MS = PROFILE.cpuMHz * 1000;
const TOLERANCE = 0.2;
const PASSES = 100;
const [BEAT_MS, BEATS] = [10, 40];

/** What a native path leaves to JavaScript. */
const STATEMENTS = [
  "N(k,i,1)",
  "N(k,i,getTime()*1e3)",
  "x=getTime()*1e3",
  "U.write(v)",
  "changeInterval(T,1e6)",
  "v.set(w)",
  "n=3,A[Q[--n]]()",
];

/** Like a bundle, it runs from Storage, in a closure. Its UART is so fast that no write waits. */
const PROGRAM =
  `(function(){function f(){s=""}var M,W,N,U=Serial2,T,v,w="abcdefghijkl",s="",n,Q=new Uint8Array(40),A=[f];` +
  `${install(ACCUMULATE)}v=new Uint8Array(M.buffer,8,12);` +
  `U.setup(3e6,{tx:D4,rx:D5});Serial1.setup(115200,{tx:D0,rx:D1});Serial1.on("data",c=>(s+=c)[11]&&f());` +
  `T=setInterval(f,1e6);return[${[";", ...STATEMENTS].map(
    (body) => `function(m){var i,x=0,k=5,t=getTime();for(i=0;i<m;i++)${body};return getTime()-t}`,
  )}]})()`;

async function pair(machine) {
  const boards = [PROFILE, PROFILE];
  const world = new World({ boards, wires: [wire(0, 1)], seed: "costs", paced: false, machine });
  await sleep(world.clock, 1000);
  const asks = [];
  for (const board of [0, 1]) {
    const { run, type } = await connect(world, board);
    const ask = async (expression) => {
      let reply = await run(`print("<<"+JSON.stringify(${expression})+">>")`);
      while (!/>>\r|Uncaught/.test(reply)) reply += await type("");
      expect(reply).not.toContain("Uncaught");
      return JSON.parse(/<<(.*)>>\r/.exec(reply)?.[1] ?? reply);
    };
    await ask(
      `(S=require("Storage"),S.write("p",${JSON.stringify(PROGRAM)}),L=eval(S.read("p")),0)`,
    );
    asks.push(ask);
  }
  const [ask] = asks;
  const passMs = (at) => ask(`(L[${at}](${PASSES + 1})-L[${at}](1))*1e3/${PASSES}`);
  return {
    world,
    ask,
    statementCycles: async (body) =>
      ((await passMs(STATEMENTS.indexOf(body) + 1)) - (await passMs(0))) * CYCLES_A_MS,
    /** The cycles that `board` spends each time that board 0's timer runs `code`. */
    async beatCycles(code, board) {
      await ask(`(W=0,B=setInterval(function(){${code}},${BEAT_MS}),0)`);
      const before = world.probe(board).busyMs;
      await sleep(world.clock, BEAT_MS * BEATS);
      const busyMs = world.probe(board).busyMs - before;
      await ask("(clearInterval(B),0)");
      return (busyMs / BEATS) * CYCLES_A_MS;
    },
  };
}

describe.skipIf(!HAS_RP2040)(`the stand-in beside the emulator (${NEEDS_RP2040})`, () => {
  const table = [];
  let emulated;
  let modelled;
  beforeAll(async () => {
    emulated = await pair(emulatedPicos(readImages(process.env)));
    modelled = await pair(standIn);
  });
  afterAll(() => {
    console.table(table);
    emulated.world.close();
    modelled.world.close();
  });

  async function compare(work, measure) {
    const [emulator, model] = [await measure(emulated), await measure(modelled)].map(Math.round);
    table.push({ work, emulator, model, ratio: Number((model / emulator).toFixed(2)) });
    expect(Math.abs(model / emulator - 1)).toBeLessThanOrEqual(TOLERANCE);
  }

  test.each(STATEMENTS)("the cycles of %s", (body) =>
    compare(body, (boards) => boards.statementCycles(body)),
  );

  test.each([
    ["a timer that counts", "W++", 0],
    ["a timer that writes 12 bytes", 'Serial1.write("abcdefghijkl")', 0],
    ["hearing 1 byte", 'Serial1.write("a")', 1],
    ["hearing 12 bytes", 'Serial1.write("abcdefghijkl")', 1],
  ])("the cycles of %s", (work, code, board) =>
    compare(work, (boards) => boards.beatCycles(code, board)),
  );

  test("native code shares its buffer with JavaScript, even after that has moved", async () => {
    const call = "[N(1,2.9,4294967300),W[0]]";
    const litter = "G=[];for(var i=0;i<40;i++)G.push(new Uint8Array(200));";
    const results = [];
    for (const { ask } of [emulated, modelled]) {
      await ask(`(eval(${JSON.stringify(litter + install(ACCUMULATE))}),W[0]=100)`);
      const address = () => ask("E.getAddressOf?E.getAddressOf(M,true):0");
      const [first, from] = [await ask(call), await address()];
      // Called from a line of source, it would move that line from under the parser.
      await ask("[G=0,W[0]+=1000,setTimeout(E.defrag,1)]");
      results.push({ calls: [first, await ask(call)], moved: (await address()) !== from });
    }
    const calls = [
      [107, 107],
      [1114, 1114],
    ];
    expect(results).toEqual([
      { calls, moved: true },
      { calls, moved: false },
    ]);
  });
});
