/** Edge lists and CSV: one edge a row. Its ends are the first two fields, unless headings say otherwise. */
import { InputError } from "../../errors.ts";
import type { Draft } from "../draft.ts";
import { layoutOf, placeOf } from "./layout.ts";
import { type Row, rowsOf } from "./rows.ts";

const SAMPLE_ROWS = 1000;
/** After this many rows of one width, a shorter one that ends the file is not chance. */
const ROWS_TO_SET_WIDTH = 5;

export function readEdgeList(text: string, draft: Draft): void {
  const forEachRow = rowsOf(text);
  const sample: Row[] = [];
  forEachRow((row) => sample.push(row), SAMPLE_ROWS);
  const { skip, columns, notes } = layoutOf(sample);
  for (const note of notes) draft.note(note);

  const first: Row | undefined = sample[skip];
  const firstEnds = columns.map((column) => first?.fields[column]);
  let firstIsApart = true;
  let narrowest = Infinity;
  let last: Row | undefined;
  let edges = -skip;
  forEachRow((row) => {
    if (++edges <= 0) return;
    const a = row.fields[columns[0]];
    const b = row.fields[columns[1]];
    if (!a || !b) {
      throw new InputError(
        `${placeOf(row)}, does not name two nodes. Write an edge as "a b", a lone node as "a a", and a remark after #.`,
      );
    }
    if (/[\r\n]/.test(a + b)) throw new InputError(`${placeOf(row)}, has a line break in a name.`);
    // Files that were joined end to end repeat their headings.
    const headings = sample[skip - 1]?.fields;
    if (a === headings?.[columns[0]] && b === headings[columns[1]]) return;
    draft.edge(a, b);
    if (edges > 1 && (firstEnds.includes(a) || firstEnds.includes(b))) firstIsApart = false;
    narrowest = Math.min(narrowest, last?.fields.length ?? Infinity);
    last = row;
  });

  if (
    last &&
    edges > ROWS_TO_SET_WIDTH &&
    last.fields.length < narrowest &&
    !/[\r\n]\s*$/.test(text.slice(-100))
  ) {
    throw new InputError(
      `${placeOf(last)}, has fewer fields than the others, so the file seems cut short. If it is whole, end it with a line break.`,
    );
  }
  if (first && firstIsApart && edges > 2 && firstEnds.some((end) => /\p{L}/u.test(end ?? ""))) {
    draft.note(
      `Took ${placeOf(first)}, for an edge, though no other line names its ends. If it is a title or headings, begin it with #.`,
    );
  }
}
