import { once } from "node:events";
import { expect, test } from "vitest";
import { bench, connect, PICO } from "./bench.ts";

test("a power cut unplugs USB, clears RAM and leaves a half-written file", async () => {
  const { network, consoles, wait } = await bench();
  const [{ run, port }] = consoles;
  await run('S=require("Storage");S.write("half","ab",0,3);S.write(".bootcde","LED1.set()")');
  const closed = once(port, "close");
  network.setPower(0, false);
  expect((await closed)[0]).toMatchObject({ disconnected: true });
  await expect(connect(network, 0)).rejects.toThrow("No such file");
  expect(await network.binding.list()).toEqual([]);

  network.setPower(0, true);
  const { ask } = await connect(network, 0);
  await wait(500);
  expect(network.probe(0)).toMatchObject({ led: true, console: "Limbo" });
  await wait(600);
  expect(await ask('[typeof S,require("Storage").read("half")]')).toEqual(["undefined", "ab\xff"]);
});

test("a UART console stays open through a power cut, and needs its baud rate", async () => {
  const board = { ...PICO, uarts: [], console: { device: "Serial2", baud: 9600 } };
  const { network, consoles } = await bench({ boards: [board] });
  const [{ type, port }] = consoles;
  network.setPower(0, false);
  expect(await type("1\n")).toBe("");
  network.setPower(0, true);
  expect(await type("", 200)).toContain("espruino.com");
  expect(await type("1\n")).toBe("1\r\n=1\r\n>");
  await new Promise((resolve) => port.update({ baudRate: 115200 }, resolve));
  expect(await type("1\n")).toBe("");
});

test("a port cannot be opened twice", async () => {
  await expect(connect((await bench()).network, 0)).rejects.toThrow("Cannot lock port");
});

test.each([
  ["a runaway loop", "E.enableWatchdog(1);for(;;)try{while(1);}catch(e){}finally{continue}", false],
  ["a runaway in evaluated text", 'E.enableWatchdog(1);(function(){eval("for(;;);")})()', false],
  ["a runaway in a new Function", 'E.enableWatchdog(1);new Function("for(;;);")()', false],
  ["a manual watchdog that is not kicked", "E.enableWatchdog(1,false)", false],
  ["E.reboot()", "setTimeout(E.reboot,1000)", false],
  ["a kicked watchdog", "E.enableWatchdog(1,false);setInterval(E.kickWatchdog,500)", true],
  ["an idle board's watchdog", "E.enableWatchdog(1);setTimeout(print,1500)", true],
])("%s", async (_, code, survives) => {
  const { consoles, wait } = await bench();
  const [{ run, port }] = consoles;
  await run(code, 900);
  expect(port.isOpen).toBe(true);
  await wait(survives ? 5000 : 200);
  expect(port.isOpen).toBe(survives);
});

test("with no watchdog a runaway hangs the board until Ctrl-C", async () => {
  const [{ run, type }] = (await bench()).consoles;
  await run("while(1);");
  expect(await run("print(1)", 100_000)).toBe("");
  expect(await type("\x03")).toMatch(/^Execution Interrupted\r\n>.*1\r\n>$/s);
});

test("two Ctrl-Cs remove an interval that hangs", async () => {
  const [{ run, type, ask }] = (await bench()).consoles;
  await run("setInterval(function(){while(1);},10)");
  expect(await type("\x03")).toContain("debug>");
  expect(await type("\x03")).toContain("removing it.\r\nNew interpreter error: CALLBACK");
  expect(await ask("1")).toBe(1);
});
