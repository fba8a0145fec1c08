import { InvalidArgumentError, Option } from "commander";
import { parseShard } from "../shard.ts";

export function shardOption(): Option {
  return new Option(
    "--shard <i/n>",
    "run only part i of n; give every part the same --seed",
  ).argParser((text) => {
    const shard = parseShard(text);
    if (!shard) throw new InvalidArgumentError("Give I/N with I from 1 to N, such as 2/4.");
    return shard;
  });
}
