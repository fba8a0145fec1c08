/** The evidence behind `settled`, for an app that mentions it. docs/apps.md says what it shows. */
import { isRoot, type Node } from "../protocol/node.ts";
import { type AppState, EPOCHS, type Evidence } from "./state.ts";

export interface Witness {
  readonly port: number;
  readonly role: "parent" | "child" | "other";
  readonly evidence: Evidence | undefined;
}

/** The live ports, the children's ports and the depth. Beyond a board's 8 ports it is a checksum. */
function placeOf(node: Node, around: readonly Witness[]): number {
  const bitsOf = ({ port, role }: Witness): number => (role === "child" ? 0x101 : 1) << (port % 8);
  return around.reduce((place, w) => place ^ bitsOf(w), node.height << 16);
}

/** What the evidence takes from outside the model. */
export interface Chance {
  /** A random number below `EPOCHS`. */
  readonly epoch: () => number;
  /** Whether the board has only just started. */
  readonly waking?: boolean;
}

/** Adds the evidence to a step of the waves. */
export function withEvidence(
  before: AppState,
  after: AppState,
  node: Node,
  around: readonly Witness[],
  chance: Chance,
): AppState {
  if (!before.evidence) return after;
  let { epoch, settled, reported } = before.evidence;
  const root = isRoot(node);
  const parent = around.find(({ role }) => role === "parent")?.evidence;
  const children = around.filter(({ role }) => role === "child");
  const place = placeOf(node, around);
  const waking = root && chance.waking === true;
  const isAdrift = waking || node.closed || (!root && after.parent < 0);
  let moved =
    before.evidence.moved || isAdrift || place !== before.place || after.parent !== before.parent;
  const isAmiss =
    moved ||
    around.some(({ evidence }) => evidence?.epoch !== epoch) ||
    children.some(({ evidence }) => evidence?.doubt);
  let doubt = before.evidence.doubt || isAmiss;

  if (parent && before.phase === "C" && after.phase === "B") {
    epoch = parent.epoch;
    settled = true;
  } else if (before.phase === "B" && after.phase === (root ? "C" : "F")) {
    reported = moved || children.some(({ evidence }) => evidence?.reported);
    moved = false;
    doubt = isAmiss;
    settled ||= root;
    if (root && reported) {
      const drawn = chance.epoch();
      epoch = drawn === epoch ? (drawn + 1) % EPOCHS : drawn;
    }
  }
  settled &&= !doubt && (parent?.settled ?? true);
  return { ...after, place, evidence: { epoch, settled, doubt, moved, reported, waking } };
}
