import { defineApp } from "slopenet/app";

export default defineApp({
  input: () => (BTN1.read() ? 1 : 0),
  wave: {
    up: (board) => board.input,
    fold: (a, b) => a + b,
  },
  led: (board) => board.result > 0,
});
