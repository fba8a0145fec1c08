import { describe, expect, onTestFinished, test } from "vitest";
import { openBench } from "../../../hil/backends/open.ts";
import { sleep } from "../../../hil/clock.ts";
import { builtInProfiles } from "../../../hil/rig/profile.ts";
import { HAS_RP2040 } from "../../support/espruino.ts";
import { bench, connect } from "./bench.ts";

/** An RP2040 with a memory on I2C, and on SPI a chip that adds each byte's index to it. */
async function board(backend) {
  const writes = [];
  const memory = {
    address: 0x48,
    write: (bytes) => writes.push([...bytes]),
    read: () => [writes.at(-1)[0], 25],
  };
  const broken = { address: 0x50, read: () => expect.fail("I2C sensor is broken") };
  const adder = { select: "D17", transfer: (byte, index) => byte + index };
  const desk = await openBench("line:1", {
    backend,
    board: "ESPR_RP2040_PICO",
    seed: "1",
    devices: { 0: { i2c: [memory, broken], spi: [adder] } },
  });
  onTestFinished(() => desk.close());
  const { binding, path } = await desk.locate(0);
  const wait = (ms) => sleep(desk.clock, ms);
  async function plugIn() {
    while ((await binding.list()).length === 0) await wait(50);
    const console = await connect({ binding, clock: desk.clock, path: () => path }, 0);
    while (!(await console.run("print(6*7)")).includes("42"));
    return console;
  }
  return { pins: desk.pins(0), power: desk.powerSwitch(0), wait, writes, plugIn };
}

const attempt = (code) => `(function(){try{${code}}catch(e){return e.message}})()`;

const ANSWERS = [
  [
    '[""+LED1,LED==D25,""+Pin(7),D7 instanceof Pin,typeof BTN1]',
    ["D25", true, "D7", true, "undefined"],
  ],
  ["(D2.set(),[D2.getMode(),D2.read(),D2.getMode()])", ["output", false, "input"]],
  ['(D2.mode("output"),D2.write(1),[D2.read(),D2.toggle(),digitalRead(D2)])', [true, false, 0]],
  [
    '(pinMode(D3,"input_pullup"),[digitalRead("D3"),digitalRead(3),digitalRead([D3,D2])])',
    [1, 1, 2],
  ],
  [
    '(pinMode(D3,"input_pulldown",true),[getPinMode(D3),D3.read(),getPinMode(D3)])',
    ["input_pulldown", false, "input"],
  ],
  [
    '(D3.mode("output"),[2,true,0.5].map(v=>(digitalWrite([D3,D2],v),digitalRead([D3,D2]))))',
    [2, 3, 0],
  ],
  ["(digitalWrite({write:v=>x=v},5),[x,digitalRead({read:()=>7})])", [5, 7]],
  [attempt("digitalWrite(undefined,1)"), "Invalid pin"],
  [attempt('digitalRead("LED1")'), "Invalid pin"],
  [attempt('pinMode(D2,"sideways")'), "Unknown pin mode"],
  [attempt("clearWatch(9)"), "Unknown Watch 9"],
  [
    attempt('setWatch(print,D6,{edge:"up"})'),
    expect.stringContaining("'edge' in setWatch should be"),
  ],
  [attempt("I2C1.writeTo(0x48,1)"), "I2C1 not initialised"],
  [attempt("I2C1.setup({clock:D9})"), 'Unknown option "clock"'],
  [
    "(I2C1.setup({scl:D9,sda:D8}),I2C1.writeTo(0x48,1,[2],'a'),[].slice.call(I2C1.readFrom(0x48,3)))",
    [1, 25, 255],
  ],
  ["[].slice.call(I2C1.readReg(0x48,7,2))", [7, 25]],
  [attempt("I2C1.readFrom(0x50,1)"), expect.stringContaining("I2C")],
  [attempt("I2C1.readFrom(0x49,1)"), expect.stringContaining("I2C")],
  [
    "(SPI1.setup({sck:D18,mosi:D19,miso:D16}),[SPI1.send(5,D17),SPI1.send('aaa',D17),SPI1.send(5)])",
    [5, "abc", 0],
  ],
  [
    "(D17.reset(),SPI1.write(1,2),x=SPI1.send([1,1]),D17.set(),[x instanceof Uint8Array,x[0],x[1]])",
    [true, 3, 4],
  ],
];

describe.each(["virtual", "rp2040"])("on the %s backend", (backend) => {
  const judged = test.skipIf(backend === "rp2040" && !HAS_RP2040);

  judged("pins, watches and buses give the same results", async () => {
    const { pins, power, wait, writes, plugIn } = await board(backend);
    const { ask, run } = await plugIn();
    for (const [code, answer] of ANSWERS) expect.soft(await ask(code), code).toEqual(answer);
    expect.soft(writes).toEqual([[1, 2, 97], [7]]);

    pins.drive("D26", 0.25);
    pins.drive("D27", 1);
    expect(await ask("[analogRead(D26),D27.analog(),digitalRead([D27,D26])]")).toEqual([
      0.25,
      expect.closeTo(4095 / 4096, 6),
      2,
    ]);
    await run("analogWrite(D10,0.3);LED1.set()");
    expect([pins.read("D10"), pins.read("LED1")]).toEqual([expect.closeTo(0.3, 3), 1]);

    await run('seen="";note=n=>e=>seen+=n+(+e.state)+" "');
    const watches = ["true", "false", '{repeat:true,edge:"falling"}', "{repeat:true,debounce:20}"];
    const ids = await ask(
      `[${watches.map((options, at) => `setWatch(note("${"aofd"[at]}"),D6,${options})`)}]`,
    );
    expect(ids).toEqual([1, 2, 3, 4]);
    for (const [level, ms] of [
      [1, 8],
      [0, 8],
      [1, 50],
      [1, 8],
      [0, 8],
      [1, 50],
    ]) {
      pins.drive("D6", level);
      await wait(ms);
    }
    expect(await ask("seen")).toBe("a1 o1 a0 f0 a1 d1 a0 f0 a1 ");
    await run("clearWatch();setWatch(e=>last=[''+e.pin,e.time-e.lastTime],D6,true)");
    for (const level of [0, 1]) {
      pins.drive("D6", level);
      await wait(50);
    }
    expect(await ask("[seen.length,last]")).toEqual([27, ["D6", expect.closeTo(0.05, 2)]]);

    await power.set(false);
    expect([pins.read("LED1"), pins.read("D10"), pins.read("D6")]).toEqual([0, 0, 1]);
    await wait(50);
    await power.set(true);
    const again = await plugIn();
    const both = "(I2C1.setup({scl:D9,sda:D8}),[D6.read(),I2C1.readFrom(0x48,1)[0]])";
    expect(await again.ask(both)).toEqual([true, 7]);
    pins.drive("D6", undefined);
    expect(await again.ask("D6.read()")).toBe(false);
  });
});

test("software buses reach the devices, and an absent one reads as 255", async () => {
  const { ask } = await (await board("virtual")).plugIn();
  const i2c = "(i=new I2C(),i.setup({scl:D2,sda:D3}),[i.readReg(0x48,9,1)[0],i.readFrom(1,1)[0]])";
  expect(await ask(i2c)).toEqual([9, 255]);
  expect(await ask("(s=new SPI(),s.setup({sck:D2,mosi:D3}),s.send('aa',D17))")).toBe("ab");
});

test("a watch on the button sees only presses, and debounces them", async () => {
  const { network, consoles, wait } = await bench();
  await consoles[0].run("n=0;setWatch(()=>n++,BTN1,true)");
  for (const ms of [5, 5, 50, 50]) {
    network.header(0).drive("C13", 1 - network.level(0, "C13"));
    await wait(ms);
  }
  expect(await consoles[0].ask("n")).toBe(1);
});

test.each([
  ["digitalPulse(B3,1,5)", "digitalPulse"],
  ["B3.writeAtTime(1,0)", "writeAtTime"],
  ["SPI1.send4bit(1)", "send4bit"],
  ["SPI1.setup({bits:9})", "bits"],
  ["setWatch(print,B3,{irq:true})", "irq"],
  ["analogRead(B3)", "B3"],
  ["D7.set()", "D7"],
])("%s fails by name", async (code, name) => {
  const { consoles } = await bench();
  expect(await consoles[0].run(code)).toMatch(new RegExp(`Uncaught .*${name}`));
});

test("every type has its LED and the pins of its links", async () => {
  const boards = builtInProfiles();
  const { network } = await bench({ boards });
  for (const [at, { led, uarts }] of boards.entries()) {
    const header = network.header(at);
    if (led) expect(header.find(led)).toMatch(/^[A-E]\d+$/);
    for (const { tx } of uarts) expect(header.find(tx)).toBe(tx);
  }
});

test("wrong pins, levels and devices are refused", async () => {
  const { pins } = await board("virtual");
  expect(() => pins.read("BTN1")).toThrow(/has no pin "BTN1". Its pins are LED1/);
  for (const level of [2, Number.NaN, "1"]) expect(() => pins.drive("D2", level)).toThrow(/0 to 1/);
  const open = (devices, backend?) => openBench("line:1", { seed: "1", devices, backend });
  await expect(open({ hall: {} })).rejects.toThrow(/no such board/);
  await expect(open({ 0: { i2c: [{ address: 0x90 }] } })).rejects.toThrow(/0 to 127/);
  await expect(open({ 0: { i2c: [{ address: 1 }, { address: 1 }] } })).rejects.toThrow(/two have/);
  await expect(open({ 0: { I2C: [] } })).rejects.toThrow(/"i2c"/);
  await expect(open({ 0: {} }, "espruino")).rejects.toThrow(/cannot attach devices/);
});
