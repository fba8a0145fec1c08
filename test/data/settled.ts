import { defineApp } from "slopenet/app";

/** Sums the inputs, each plus one, so on virtual boards it counts them. */
export default defineApp({
  wave: { up: (board) => board.input + 1, fold: (a, b) => a + b },
  output: (board) => [board.result, board.settled],
});
