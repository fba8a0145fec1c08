/** How smoothly the live page runs a large map: `tsx test/bench/page.ts TOPOLOGY`. It needs Chromium. */
import { launch, serve, visit } from "../web/browser.ts";

const SECONDS = 8;
/** Text, because tsx would add its own helpers to a function. */
const MEASURE = `new Promise((resolve) => {
  const gaps = [];
  let updates = 0, last;
  const observer = new MutationObserver(() => updates++);
  observer.observe(document.querySelector(".time"), { childList: true });
  const end = performance.now() + ${SECONDS * 1000};
  requestAnimationFrame(function tick(now) {
    if (last) gaps.push(now - last);
    last = now;
    if (now < end) return requestAnimationFrame(tick);
    observer.disconnect();
    resolve({ gaps: gaps.sort((a, b) => a - b), updates });
  });
})`;

const { child, url } = serve(["sim", process.argv[2] ?? "grid:30x25", "--web", "--seed", "1"]);
const browser = await launch();
try {
  const { page } = await visit(browser, await url);
  await page.getByText("Not stable").waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuMs = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  };
  const rows = {};
  const measure = async (name, meanwhile = async () => {}) => {
    await page.getByRole("button", { name: "Corrupt all" }).click();
    const before = await cpuMs();
    let over = false;
    const measured = page.evaluate(MEASURE).finally(() => {
      over = true;
    });
    for (let n = 0; !over; n++) await meanwhile(n).then(() => page.waitForTimeout(16));
    const { gaps, updates } = await measured;
    rows[name] = {
      "frames/s": Math.round(gaps.length / SECONDS),
      "95% of gaps, ms": Math.round(gaps[Math.floor(gaps.length * 0.95)]),
      "longest, ms": Math.round(gaps.at(-1)),
      "main thread, %": Math.round(((await cpuMs()) - before) / SECONDS / 10),
      "pictures/s": Math.round(updates / SECONDS),
    };
  };
  await page.getByLabel("Pace").selectOption("0");
  await measure("paused");
  await page.getByLabel("Pace").selectOption("30");
  await measure("whole map");
  for (let n = 0; n < 5; n++) await page.getByLabel("Zoom in").click();
  await measure("zoomed in, with text");
  await measure("dragging", async (n) => {
    if (n === 0) await page.mouse.move(400, 300).then(() => page.mouse.down());
    await page.mouse.move(400 + 200 * Math.sin(n / 10), 300);
  });
  console.table(rows);
} finally {
  child.kill("SIGINT");
  await browser.close();
}
