import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/cli.ts";

/** Writes an app, and any files beside it, and gives the app's path. */
export function appFile(body, others = {}) {
  const folder = scratchFolder();
  const files = { "app.ts": `import { defineApp } from "slopenet/app";\n${body}`, ...others };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return join(folder, "app.ts");
}

/** Uses every kind of payload. Its state spreads the largest input by one hop a step, for two steps. */
export const EVERYTHING = `export default defineApp({
  input: () => 1,
  wave: {
    down: (leader) => [leader.input, 0],
    up: (board, down) => [1, board.depth + down[0]],
    fold: (a, b) => [a[0] + b[0], Math.max(a[1], b[1])],
    inherit: (down, before) => [down[0], down[1] + before[0]],
  },
  sync: {
    restartEvery: 3,
    init: (board) => [board.input, 0],
    step: (own, others) => [others.reduce((most, each) => Math.max(most, each[0]), own[0]), others.length],
  },
  output: (board) => ({ address: board.down[1], boards: board.result[0], near: board.state[0], links: board.state[1] }),
});`;

/** What each built-in app must give, worked out directly from one component's inputs. */
export const RIGHT = {
  count: (inputs) => inputs.map(() => inputs.length),
  addresses: (inputs) => inputs.map((_, index) => index),
  sensor: (inputs) =>
    inputs.map(() => ({
      min: Math.min(...inputs),
      max: Math.max(...inputs),
      mean: expectClose(inputs.reduce((a, b) => a + b) / inputs.length),
    })),
  blink: (inputs) => inputs.map(() => 3),
};

function expectClose(value) {
  return { asymmetricMatch: (other) => Math.abs(other - value) < 1e-9 };
}

export const sortedOutputs = (nodes) =>
  nodes.map(({ output }) => output).sort((a, b) => a - b || 0);
