/** The rigs of the campaign benchmark, and of the slice of it that runs with the tests. */
import { openBench } from "../../../hil/backends/open.ts";
import { Arena } from "../../../hil/fuzz/arena.ts";

const sizes = (kind, least) => Array.from({ length: 17 - least }, (_, n) => `${kind}:${least + n}`);

export const FAMILIES = {
  rings: sizes("ring", 3),
  lines: sizes("line", 2),
  meshes: [
    ...["grid:2x3", "complete:4", "grid:3x3", "hypercube:3", "star:6", "grid:3x4", "complete:5"],
    ...["torus:3x3", "grid:2x8", "tree:10", "grid:4x4", "complete:7", "torus:4x4"],
  ],
};

const NAMES = Object.keys(FAMILIES);

export const familyOf = (run) => NAMES[(run - 1) % NAMES.length];

export function virtualTarget(rig, flash = {}) {
  return { arena: new Arena((seed) => openBench(rig, { seed }), flash), named: { rig } };
}

/** The families take turns, and so do the rigs within each. */
export function targetOf(run) {
  const rigs = FAMILIES[familyOf(run)];
  return virtualTarget(rigs[Math.floor((run - 1) / NAMES.length) % rigs.length]);
}
