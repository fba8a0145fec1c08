import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { allowedCpus, pinToOneCpu } from "../../../hil/backends/one-cpu.ts";

const cpusOf = (pid) => allowedCpus(readFileSync(`/proc/${pid}/status`, "utf8"));

test("reads ranges and single CPUs", () => {
  expect(allowedCpus("Name:\tx\nCpus_allowed_list:\t2-4,8\n")).toEqual([2, 3, 4, 8]);
  expect(allowedCpus("Name:\tx\n")).toEqual([]);
});

test.skipIf(spawnSync("taskset", ["-V"]).status !== 0)("boards take the CPUs in turn", () => {
  const ours = cpusOf("self");
  const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  try {
    pinToOneCpu(child.pid, ours.length * 2 - 1);
    expect(cpusOf(child.pid)).toEqual([ours.at(-1)]);
  } finally {
    child.kill();
  }
});
