/** Checks every connected graph of one size: `tsx test/bench/checker-graphs.ts NODES START CAP [GB]`. */
import { check } from "../../src/check/check.ts";
import { PROPERTIES } from "../../src/check/judge.ts";
import { plan } from "../../src/check/plan.ts";
import { verdictOn } from "../../src/check/summary.ts";
import { connectedGraphs } from "../check/graphs.ts";

const [size = "5", start = "legal", cap = "4", gigabytes = "12"] = process.argv.slice(2);
const maxBytes = Number(gigabytes) * 1e9;
const row = (...cells) =>
  console.log(`| ${cells.map((cell) => cell.toLocaleString("en-US")).join(" | ")} |`);

row("Edges", "Starts", "Explored", "Stable", "Verdict", "CPU s", "MB");
for (const { name, graph } of connectedGraphs(Number(size))) {
  const before = process.cpuUsage();
  let peak = 0;
  const findings = check(plan({ graph, start, maxHeight: Number(cap), maxBytes }), {
    hasRoomFor(bytes) {
      peak = Math.max(peak, process.memoryUsage.rss());
      return process.memoryUsage.rss() + bytes <= maxBytes;
    },
  });
  const { user, system } = process.cpuUsage(before);
  const unmet = PROPERTIES.filter((property) => !verdictOn(findings, property));
  if (unmet.length > 0) process.exitCode = 1;
  const verdict = unmet
    .map((property) => `${property}: ${verdictOn(findings, property)}`)
    .join(", ");
  const { starts, explored, stableStates } = findings;
  const cost = [(user + system) / 1e6, peak / 1e6].map(Math.round);
  row(name, starts, explored, stableStates, verdict || "all hold", ...cost);
}
