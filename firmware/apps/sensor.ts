/** Every board's output is the minimum, maximum and mean of the chips' temperatures, in whole °C. */
import { defineApp } from "slopenet/app";

declare const E: { getTemperature(): number };

export default defineApp({
  input: () => Math.round(E.getTemperature()),
  wave: {
    up: (board) => [board.input, board.input, board.input, 1],
    fold: (a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1]), a[2] + b[2], a[3] + b[3]],
  },
  output: (board) => ({
    min: board.result[0],
    max: board.result[1],
    mean: board.result[2] / board.result[3],
  }),
});
