/** Edits to one board's entry in a rig file. */
import { isScalar, Pair, Scalar, type YAMLMap } from "yaml";

/** Puts one key in the place of some others, whose comments it takes over. */
export function replaceKeys(
  entry: YAMLMap,
  old: readonly string[],
  key: string,
  value: string,
): void {
  const isOld = (pair: Pair): boolean =>
    isScalar(pair.key) && [key, ...old].includes(String(pair.key.value));
  const place = entry.items.findIndex(isOld);
  const nodes = entry.items
    .filter(isOld)
    .flatMap((pair) => [pair.key, pair.value])
    .filter(isScalar);
  const joined = (comments: (string | null | undefined)[], by: string): string | undefined =>
    comments.filter(Boolean).join(by) || undefined;
  const pair = new Pair(new Scalar(key), new Scalar(value));
  pair.key.commentBefore = joined(
    nodes.map(({ commentBefore }) => commentBefore),
    "\n",
  );
  (pair.value as Scalar).comment = joined(
    nodes.map(({ comment }) => comment),
    ";",
  );
  entry.items = entry.items.filter((each) => !isOld(each));
  entry.items.splice(place < 0 ? entry.items.length : place, 0, pair);
}
