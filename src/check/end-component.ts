/**
 * End components: sets of configurations in which a scheduler can keep a run for ever, whatever the
 * coins say. One is fair if every node gets to act in it.
 */

/** In a table of moves: the move leaves the set, or is not to be taken. */
export const OUT = -1;
/** In the place of coin 1's move, where the node draws none. */
export const UNDRAWN = -2;

/** Configurations numbered from 0. `targets[(at * nodes + v) * 2 + coin]` is where a move leads. */
export interface Moves {
  readonly nodes: number;
  readonly targets: Int32Array;
}

/** Labels each configuration with a member of its strongly connected component (Tarjan). */
function strongComponents({ nodes, targets }: Moves): Int32Array {
  const width = 2 * nodes;
  const count = targets.length / width;
  const labels = new Int32Array(count).fill(OUT);
  // Positions on `open` count from 1, so that 0 means unvisited.
  const [open, path, position, lowest] = [1, 0, 0, 0].map((more) => new Int32Array(count + more));
  const tried = new Uint8Array(count);
  let opened = 0;
  for (let first = 0; first < count; first++) {
    if (position[first] > 0) continue;
    path[0] = first;
    for (let depth = 0; depth >= 0; ) {
      const at = path[depth];
      if (position[at] === 0) {
        open[++opened] = at;
        position[at] = lowest[at] = opened;
      }
      if (tried[at] === width) {
        if (lowest[at] === position[at]) while (opened >= position[at]) labels[open[opened--]] = at;
        depth--;
        continue;
      }
      const to = targets[at * width + tried[at]];
      if (to >= 0 && position[to] === 0) path[++depth] = to;
      else {
        if (to >= 0 && labels[to] === OUT) lowest[at] = Math.min(lowest[at], lowest[to]);
        tried[at]++;
      }
    }
  }
  return labels;
}

/** Forbids node v to act in a configuration. `action` is `at * nodes + v`. */
export function forbid({ targets }: Moves, action: number): void {
  targets[2 * action] = targets[2 * action + 1] = OUT;
}

/**
 * Forbids actions until a fair end component stands alone, with no move that leaves it.
 *
 * @returns a member of a fair end component, if there is one
 */
export function fairEndComponent(moves: Moves): number | undefined {
  const { nodes, targets } = moves;
  const everyone = (1 << nodes) - 1;
  for (;;) {
    const labels = strongComponents(moves);
    const movers = new Uint8Array(labels.length);
    // Components that lost a coin's move, and so may no longer be connected.
    const cut = new Uint8Array(labels.length);
    for (let at = 0, action = 0; at < labels.length; at++)
      for (let v = 0; v < nodes; v++, action++) {
        const heads = targets[2 * action];
        const tails = targets[2 * action + 1] === UNDRAWN ? heads : targets[2 * action + 1];
        const headsStays = heads !== OUT && labels[heads] === labels[at];
        const tailsStays = tails !== OUT && labels[tails] === labels[at];
        if (headsStays && tailsStays) movers[labels[at]] |= 1 << v;
        else forbid(moves, action);
        if (headsStays !== tailsStays) cut[labels[at]] = 1;
      }
    if (!movers.includes(everyone)) return undefined;
    const found = labels.findIndex((label) => movers[label] === everyone && !cut[label]);
    if (found >= 0) return found;
    labels.forEach((label, at) => {
      if (movers[label] !== everyone) targets.fill(OUT, 2 * nodes * at, 2 * nodes * (at + 1));
    });
  }
}
