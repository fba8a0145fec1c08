/** An adversary that sees every node and the next coin, and looks one turn ahead. */
import { activate } from "../protocol/activate.ts";
import { type Coin, isRoot, sameNode } from "../protocol/node.ts";
import { type Random, shuffle } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import { type Configuration, viewsAt } from "./configuration.ts";
import { everyNode, type Scheduler } from "./schedulers.ts";

/** What a node's turn would do if it came now, from least to most help to the election. */
enum Effect {
  Nothing,
  Toss,
  Move,
  /** A root gives up. */
  Resign,
}

function effectOf(rules: typeof activate, graph: Graph, nodes: Configuration, v: number): Effect {
  let tosses = false;
  const { node } = rules(nodes[v], viewsAt(graph, nodes, v), () => {
    tosses = true;
    return 0;
  });
  if (tosses) return Effect.Toss;
  if (sameNode(node, nodes[v])) return Effect.Nothing;
  return isRoot(nodes[v]) && !isRoot(node) ? Effect.Resign : Effect.Move;
}

/** The same coins in the same order, and a way to see the next without drawing it. */
export function foreseen(coins: Coin): { coin: Coin; peek: Coin } {
  let next = coins();
  const coin: Coin = () => {
    const drawn = next;
    next = coins();
    return drawn;
  };
  return { coin, peek: () => next };
}

/**
 * Each node acts once a round. A turn is spent as soon as it would do nothing, so that news travels
 * one hop a round, and a root resigns last. A root that is ready to toss is given the next coin if
 * that agrees with the last root to reach the same count of tosses, and otherwise waits for another.
 */
export function greedy(random: Random, peek: Coin, rules: typeof activate = activate): Scheduler {
  const tossCounts = new Map<string, number>();
  const rivalTosses: number[] = [];

  return function* scheduler(graph: Graph, nodes: Configuration): Generator<number> {
    const order = everyNode(graph);
    shuffle(random, order);
    const waiting = new Map(Array.from(order, (v) => [v, effectOf(rules, graph, nodes, v)]));
    const countOf = (v: number): number => tossCounts.get(graph.name(v)) ?? 0;
    const agrees = (v: number): boolean => (rivalTosses[countOf(v)] ?? peek()) === peek();

    function* play(v: number): Generator<number> {
      const effect = waiting.get(v);
      if (effect === Effect.Toss) {
        rivalTosses[countOf(v)] = peek();
        tossCounts.set(graph.name(v), countOf(v) + 1);
      }
      waiting.delete(v);
      yield v;
      if (effect === Effect.Nothing) return;
      for (const w of Array.from(graph.neighbours(v))) {
        if (!waiting.has(w)) continue;
        waiting.set(w, effectOf(rules, graph, nodes, w));
        if (waiting.get(w) === Effect.Nothing) yield* play(w);
      }
    }

    const passes: ((effect: Effect, v: number) => boolean)[] = [
      (effect) => effect === Effect.Nothing,
      (effect, v) => effect === Effect.Toss && agrees(v),
      (effect, v) => effect === Effect.Move || (effect === Effect.Toss && agrees(v)),
      (effect) => effect !== Effect.Resign,
      () => true,
    ];
    for (const isDue of passes) {
      for (const [v, effect] of waiting) if (isDue(effect, v)) yield* play(v);
    }
  };
}
