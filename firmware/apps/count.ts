/** Every board's output is the number of boards. */
import { defineApp } from "slopenet/app";

export default defineApp({
  wave: { up: () => 1, fold: (a, b) => a + b },
});
