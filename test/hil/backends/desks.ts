/** Rigs that the tests set up for themselves, and the tools that those need. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { vi } from "vitest";
import { PseudoTerminal } from "../../../hil/backends/pseudo-terminal.ts";
import { tcpBinding } from "../../../hil/backends/tcp.ts";
import { readRigFile, writeRigFile } from "../../../hil/rig/rig-file.ts";
import { CLI } from "../../support/cli.ts";

export const PATIENTLY = { timeout: 30_000, interval: 50 };

export const SER2NET = [...process.env.PATH.split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "ser2net"))
  .find(existsSync);

export const HAS_PTYS = (() => {
  try {
    new PseudoTerminal().destroy();
    return true;
  } catch {
    return false;
  }
})();

/** Stops a child, and gives its exit status. */
async function stop(child, signal) {
  if (child.exitCode === null && child.signalCode === null) {
    child.kill(signal);
    await once(child, "exit");
  }
  return child.exitCode;
}

/** Runs `slopenet serve` until `cleanUp` calls what it is given. */
export async function serve(folder, args, cleanUp) {
  const file = join(folder, "served.yaml");
  const child = spawn(process.execPath, [...CLI, "serve", ...args, "--out", file, "--json"]);
  cleanUp(() => stop(child, "SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const line = await new Promise((resolve, reject) => {
    createInterface(child.stdout).once("line", resolve);
    child.on("close", () => reject(new Error(stderr)));
  });
  return { file, ...JSON.parse(line), interrupt: () => stop(child, "SIGINT") };
}

/** Loopback ports that were free a moment ago. */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Offers each device on a loopback port, as docs/backends.md configures it. */
export async function ser2net(folder, devices, cleanUp) {
  // The last port has no device, so that waiting for the server disturbs none.
  const ports = await freePorts(devices.length + 1);
  const connections = [...devices, join(folder, "none")].map(
    (device, index) =>
      `connection: &board${index}\n  accepter: tcp(nodelay),127.0.0.1,${ports[index]}\n` +
      `  connector: serialdev,${device},115200n81,local\n  options:\n    kickolduser: true\n`,
  );
  const config = join(folder, "ser2net.yaml");
  writeFileSync(config, connections.join(""));
  const child = spawn(SER2NET, ["-n", "-u", "-c", config], { stdio: "ignore" });
  cleanUp(() => stop(child, "SIGKILL"));
  const paths = ports.map((port) => `tcp://127.0.0.1:${port}`);
  const path = paths.pop();
  await vi.waitFor(
    async () => (await tcpBinding.open({ path, baudRate: 9600 })).close(),
    PATIENTLY,
  );
  return { paths, stop: () => stop(child, "SIGKILL") };
}

/** The rig of `file`, reached through ser2net. */
export async function behindSer2net(folder, file, cleanUp) {
  const { rig, hookups } = readRigFile(file);
  const devices = hookups.map(({ port }) => port);
  const { paths } = await ser2net(folder, devices, cleanUp);
  const remote = join(folder, "remote.yaml");
  writeRigFile(remote, { rig, hookups: paths.map((port) => ({ port })) });
  return remote;
}
