import { join } from "node:path";
import { PACKAGE_ROOT } from "../../../src/package-root.ts";
import { bundleForEspruino } from "../bundle.ts";

const BUFFER = join(PACKAGE_ROOT, "firmware", "runtime", "services", "log-buffer.ts");
const CONSOLE = ["log", "debug", "info", "warn", "error", "trace"].map((name) => `${name}:print`);

/** Gives an app's script a `print` and a `console` of its own. The firmware and the host keep Espruino's. */
export async function printingToLog(script: string): Promise<string> {
  const buffer = await bundleForEspruino({ entry: BUFFER });
  return `var SN_LOG;${buffer}(function(print){var console={${CONSOLE}};${script}})(SN_LOG.print);`;
}
