/**
 * Delta debugging: drops ever smaller runs of items for as long as what is left still `fails`.
 * Unless the attempts run out, no single item of the result can be dropped.
 */
export async function shrink<T>(
  items: readonly T[],
  fails: (candidate: readonly T[]) => Promise<boolean>,
  maxAttempts: number,
): Promise<readonly T[]> {
  let kept = items;
  let attempts = 0;
  for (let size = kept.length; size > 0; ) {
    const before = kept.length;
    // From the end, since whatever came after a failure is the likeliest to be spare.
    for (let end = kept.length; end > 0; end -= size) {
      if (attempts++ >= maxAttempts) return kept;
      const candidate = [...kept.slice(0, Math.max(0, end - size)), ...kept.slice(end)];
      if (await fails(candidate)) kept = candidate;
    }
    if (size === 1 && kept.length === before) break;
    size = Math.min(Math.ceil(size / 2), kept.length);
  }
  return kept;
}
