import type { activate } from "../protocol/activate.ts";
import type { Coin } from "../protocol/node.ts";
import { seeded } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import type { SchedulerName } from "./choices.ts";
import type { NodeAt } from "./configuration.ts";
import { foreseen, greedy } from "./greedy.ts";
import {
  OBLIVIOUS_SCHEDULERS,
  type ObliviousName,
  type ObliviousScheduler,
  type Scheduler,
} from "./schedulers.ts";
import { STARTS, type StartName } from "./starts.ts";

/** Everything that decides a run on a given graph. The run uses it up. */
export interface Setup {
  /** Asked once for each node, in rising order. */
  readonly start: NodeAt;
  /** Asked once for each round. */
  readonly scheduler: Scheduler;
  readonly coin: Coin;
}

/** A setup that any engine can run. */
export interface ObliviousSetup extends Setup {
  readonly scheduler: ObliviousScheduler;
}

/** @param bias the chance of a 1 */
export function seededCoin(seed: string, bias: number): Coin {
  const random = seeded(seed, "coins");
  return () => (random() < 1 - bias ? 0 : 1);
}

/** The start, the order and the coins each have a stream, so changing one leaves the others alone. */
export function seededSetup(
  graph: Graph,
  seed: string,
  start: StartName | NodeAt,
  scheduler: ObliviousName = "random",
  coinBias = 0.5,
): ObliviousSetup {
  return {
    start: typeof start === "string" ? STARTS[start](graph, seeded(seed, "start")) : start,
    scheduler: OBLIVIOUS_SCHEDULERS[scheduler](seeded(seed, "scheduler")),
    coin: seededCoin(seed, coinBias),
  };
}

/**
 * The same for any scheduler, and so for the reference engine only.
 *
 * @param rules what the greedy scheduler expects a turn to do, if not the protocol's
 */
export function anySetup(
  graph: Graph,
  seed: string,
  start: StartName | NodeAt,
  scheduler: SchedulerName,
  coinBias: number,
  rules?: typeof activate,
): Setup {
  if (scheduler !== "greedy") return seededSetup(graph, seed, start, scheduler, coinBias);
  const setup = seededSetup(graph, seed, start, "random", coinBias);
  const { coin, peek } = foreseen(setup.coin);
  return { start: setup.start, scheduler: greedy(seeded(seed, "scheduler"), peek, rules), coin };
}
