/** Options that the simulator's commands share. */
import { InvalidArgumentError, Option } from "commander";
import { SCHEDULERS } from "../sim/choices.ts";
import { wholeNumber } from "./command.ts";

export const TOPOLOGY_HELP =
  "line:N, ring:N, star:N, complete:N, tree:N, random:N, grid:WxH, torus:WxH, hypercube:K, or a file: DOT, GraphML, GML, node-link JSON, edge list or CSV";

export function schedulerOption(): Option {
  return new Option("--scheduler <name>", "who acts next").choices(SCHEDULERS).default("random");
}

export function coinBiasOption(): Option {
  return new Option("--coin-bias <p>", "the chance that a coin is 1")
    .default(0.5)
    .argParser((text) => {
      if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
      throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.9.");
    });
}

export function maxRoundsOption(): Option {
  return new Option("--max-rounds <n>", "give up on a run after this many, and exit with 1")
    .default(1e6)
    .argParser(wholeNumber(1));
}

export function monitorOption(): Option {
  return new Option(
    "--monitor",
    "check the paper's claims at every turn; exit with 1 if one fails",
  );
}
