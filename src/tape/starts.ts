import { corrupt } from "../constant/layout.ts";
import type { Random } from "../random.ts";
import type { Graph } from "../topology/graph.ts";
import { blankCell, type Cell, cellLayout } from "./cell.ts";
import type { Program } from "./program.ts";

export function blankCells(graph: Graph): Cell[] {
  return Array.from({ length: graph.size }, blankCell);
}

/** Every field of every cell holds any of its values. */
export function corruptCells(graph: Graph, program: Program, random: Random): Cell[] {
  const cells = blankCells(graph);
  for (const [v, cell] of cells.entries())
    corrupt(cellLayout(program), cell, random, graph.degree(v));
  return cells;
}
