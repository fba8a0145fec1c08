/** Finds room round each board, between its wires, for what is written beside it. */
import type { Drawing, Point } from "../model.ts";

/** Each is a direction of length 1. */
export interface Clearings {
  readonly name: Point;
  readonly height: Point;
  readonly flag: Point;
}

const COMPASS: readonly Point[] = Array.from({ length: 16 }, (_, n) => [
  Math.sin((n * Math.PI) / 8),
  Math.cos((n * Math.PI) / 8),
]);
/** The cosine of the angle beyond which more room is of no use. */
const ROOMY = 0.72;

function dot([x, y]: Point, [p, q]: Point): number {
  return x * p + y * q;
}

/** Adds its choice to `taken`. */
function claim(taken: Point[], liked: Point, roomy = ROOMY): Point {
  const costs = COMPASS.map(
    (way) => Math.max(roomy, ...taken.map((other) => dot(way, other))) - dot(way, liked) / 50,
  );
  const way = COMPASS[costs.indexOf(Math.min(...costs))];
  taken.push(way);
  return way;
}

export function clearingsOf({ places, wires }: Drawing): Clearings[] {
  const taken = places.map((): Point[] => []);
  for (const [a, b] of wires) {
    const [dx, dy] = [0, 1].map((axis) => places[b][axis] - places[a][axis]);
    const length = Math.hypot(dx, dy) || 1;
    taken[a].push([dx / length, dy / length]);
    taken[b].push([-dx / length, -dy / length]);
  }
  return taken.map((ways) => ({
    flag: claim(ways, [0, -1], 0.3),
    name: claim(ways, [0, 1]),
    height: claim(ways, [0.7, -0.7]),
  }));
}
