/**
 * The Linux interpreter's two threads share a queue with no lock, and corrupt it when they run at once.
 * On one CPU they take turns, nearly as an interrupt and the main loop do on a board.
 */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** The CPUs that a /proc/PID/status text allows, from a list such as "0-3,8". */
export function allowedCpus(status: string): number[] {
  const list = /^Cpus_allowed_list:\s*(\S+)/m.exec(status)?.[1];
  return (list?.split(",") ?? []).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
}

/** Boards take the CPUs in turn. Without taskset the process stays free to move. */
export function pinToOneCpu(pid: number, board: number): void {
  if (process.platform !== "linux") return;
  const cpus = allowedCpus(readFileSync("/proc/self/status", "utf8"));
  if (cpus.length < 2) return;
  const cpu = cpus[board % cpus.length];
  spawnSync("taskset", ["-a", "-p", "-c", String(cpu), String(pid)], { stdio: "ignore" });
}
