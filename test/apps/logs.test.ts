import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { loadApp } from "../../firmware/build/app/load.ts";
import { readLog } from "../../hil/agent/format1/logs.ts";
import { sleep } from "../../hil/clock.ts";
import { tamperedCables } from "../support/cables.ts";
import { CLI, scratchFolder, slopenet } from "../support/cli.ts";
import { laterRun, oneCable } from "../support/one-cable.ts";
import { virtualRig } from "../support/rigs.ts";
import { appFile } from "./support.ts";

const TICKER = `let n = 0;
export default defineApp({ setup() { setInterval(() => console.log(n++), 250); } });`;

async function started(topology, source, options) {
  const { session } = await virtualRig(topology, options);
  await session.start({ app: await loadApp(appFile(source)) });
  return session;
}

const linesOf = (session, index) => session.logs.lines.filter(({ board }) => board === index);
const numbersOf = (session, board) => linesOf(session, board).map(({ text }) => Number(text));
const counting = (from, { length }) => Array.from({ length }, (_, i) => from + i);

test("lost replies neither lose a line nor repeat one, and a reboot starts afresh", async () => {
  let [tag, asked] = ["none", 0];
  const wrap = tamperedCables({
    sent(_, text) {
      const match = /SN\.x\("(\w+)"/.exec(text);
      if (match && asked++ % 2) tag = match[1];
      return text;
    },
    received: (_, text) => (text.includes(`~${tag} `) ? "" : text),
  });
  const session = await started("line:1", TICKER, { wrap });
  await session.watch(6000);
  const numbers = numbersOf(session, 0);
  expect([asked > 6, numbers.length > 15]).toEqual([true, true]);
  expect(numbers).toEqual(counting(0, numbers));
  const mark = session.logs.count;
  await session.inject.reboot(0);
  await session.watch(3000);
  expect(session.logs.since(mark).map(({ text }) => text)).toContain("0");
});

test("through one cable, an unread buffer counts what it drops, and released lines stay away", async () => {
  const first = await started("line:2", TICKER, { wrap: oneCable });
  await sleep(first.bench.clock, 40_000);
  await first.watch(20_000, () => numbersOf(first, 1).at(-1) > 165);
  const [{ dropped }, ...rest] = linesOf(first, 1);
  const numbers = numbersOf(first, 1);
  expect([dropped > 20, rest.some((line) => line.dropped)]).toEqual([true, false]);
  expect(numbers).toEqual(counting(dropped, numbers));
  expect(numbers.at(-1)).toBeGreaterThan(165);
  await first.logs.release();
  const later = await laterRun(first);
  await later.start();
  await later.watch(1000);
  expect(linesOf(later, 1)[0]).toEqual({
    board: 1,
    t: expect.any(Number),
    boardMs: expect.any(Number),
    text: `${numbers.at(-1) + 1}`,
  });
});

test("nothing that an app prints reaches the console, and a quiet board is not asked", async () => {
  const app = `print("top", { a: [1] }, new Error("e"), { toJSON() { throw 1; } });
    export default defineApp({ setup() { console.error("~t 0 x 1\\n^0"); print("x".repeat(999)); } });`;
  const session = await started("line:1", app);
  await session.poll();
  expect(session.logs.lines.map(({ text }) => text)).toEqual([
    'top {"a":[1]} Error: e ?',
    "~t 0 x 1",
    "^0",
    `${"x".repeat(200)}...`,
  ]);
  const [board] = session.consoles;
  let bytes = "";
  board.onBytes = (_, chunk) => (bytes += chunk);
  await session.watch(500);
  expect([bytes.includes("SN.a"), bytes.includes("SN.x")]).toEqual([true, false]);
  expect(board.recentText.join()).not.toMatch(/top|xxx/);
});

test("a board without a buffer is overheard on its console", async () => {
  const session = await started("line:1", "export default defineApp({});");
  await session.poll();
  await session.consoles[0].evaluate('print("old")||0', z.number());
  expect(session.logs.lines).toEqual([{ board: 0, t: expect.any(Number), text: "old" }]);
});

test.each(["", "1 2 3\n", "1 2 3 4\nno time\n"])("the answer %j is refused", async (answer) => {
  await expect(readLog({ serve: async () => Buffer.from(answer) }, 0)).rejects.toThrow("no sense");
});

test("slopenet logs gives lines of JSON, with control characters as text, as --log does", async () => {
  const app = appFile('export default defineApp({ setup() { print("a\\x1b\\x9b\\xb0"); } });');
  const log = join(scratchFolder(), "log");
  const run = await slopenet([
    "logs",
    "line:2",
    "--app",
    app,
    "--for",
    "1s",
    "--json",
    "--log",
    log,
  ]);
  const lines = run.stdout.trimEnd().split("\n");
  expect(
    lines
      .map((line) => JSON.parse(line))
      .map(({ board, text }) => board + text)
      .sort(),
  ).toEqual(["0a\x1b\x9b°", "1a\x1b\x9b°"]);
  expect([run.status, /\p{Cc}/u.test(lines.join(""))]).toEqual([0, false]);
  expect(readFileSync(log, "utf8")).toContain(' 1 | "a\\u001b\\u009b°"');
});

test.each([
  ["Ctrl-C", (child) => child.kill("SIGINT")],
  ["a closed pipe", (child) => child.stdout.destroy()],
])("%s ends it quietly", async (_, end) => {
  const child = spawn(process.execPath, [...CLI, "logs", "line:1", "--app", appFile(TICKER)]);
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  expect(`${await once(child.stdout, "data")}`).toMatch(/^ +-?\d+\.\d{3} {2}0 \| 0\n/);
  end(child);
  const [status] = await once(child, "close");
  expect([status, stderr.trimEnd().split("\n").length]).toEqual([0, 1]);
});
