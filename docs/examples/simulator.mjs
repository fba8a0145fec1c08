// A grid recovers from memory that is corrupt everywhere.
import { simulate } from "slopenet";

const { leaders, rounds } = await simulate("grid:8x8", { start: "random", seed: 1 });
console.log(`Node ${leaders[0]} leads after ${rounds} rounds.`);
