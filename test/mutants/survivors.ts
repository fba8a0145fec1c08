/** The committed list of the native kernel's mutants that the harness does not catch, each with the reason. */
import { readFileSync } from "node:fs";
import { parse } from "yaml";

export const SURVIVORS_FILE = "test/data/survivors.yaml";

/** By a mutant's id: its `verdict`, equivalent or uncaught, and the `reason`. */
export function readSurvivors() {
  const groups = parse(readFileSync(new URL(`../../${SURVIVORS_FILE}`, import.meta.url), "utf8"));
  return new Map(
    Object.entries(groups).flatMap(([verdict, entries]) =>
      entries.flatMap(({ reason, mutants }) =>
        Object.keys(mutants).map((id) => [id, { verdict, reason }]),
      ),
    ),
  );
}

/** A result's class in the score. The list speaks only for mutants on which every command was green. */
export function classOf({ id, outcome }, listed) {
  return outcome === "survived" ? (listed.get(id)?.verdict ?? "unlisted") : outcome;
}

/** Entries that name no mutant of today's firmware, or one that did not survive. */
export function staleEntries(listed, mutants, results) {
  const ids = new Set(mutants.map(({ id }) => id));
  return [...listed.keys()].flatMap((id) => {
    if (!ids.has(id)) return [`${id} is no longer a mutant`];
    const outcome = results.find((result) => result.id === id)?.outcome ?? "survived";
    return outcome === "survived" ? [] : [`${id} is listed, but its outcome is "${outcome}"`];
  });
}
