/** Every board's output is its own address, from 0 to n - 1: its place in the tree's preorder. */
import { defineApp } from "slopenet/app";

export default defineApp({
  wave: {
    down: () => 0,
    up: () => 1,
    fold: (a, b) => a + b,
    // A child comes after its parent and all the boards under its elder siblings.
    inherit: (address, before) => address + before,
  },
  output: (board) => board.down,
});
