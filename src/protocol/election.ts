/** Leader Election (paper, Figure 3). Each line sees what the lines before it did. */
import { isFree, isRootOverNonRoot, sameFace } from "./interface.ts";
import {
  type Coin,
  changed,
  crash,
  isCrash,
  isOver,
  isRoot,
  letter,
  type Node,
  type State,
  sameNode,
  type View,
} from "./node.ts";
import type { Outcome, Rule } from "./rule.ts";
import { isLegal, isSafe } from "./safety.ts";

/** One node's turn, as it unfolds. */
interface Turn {
  node: Node;
  readonly neighbours: readonly View[];
  /** Judged once, when the activation begins. */
  readonly free: boolean;
  faceChanged: boolean;
  readonly rules: Rule[];
}

/** Cycle 2's steps. */
export const NEXT_IN_CYCLE: Partial<Record<State, State>> = {
  A: "B1",
  B1: "B0",
  B0: "C0",
  C0: "D0",
  C1: "D0",
};

const EXITS: readonly State[] = ["E0", "E1", "E2", "E3"];

/** The states that Float 2 tries, in order. E0 floats instead. */
export function statesTowardFloat(node: Node): readonly State[] {
  if (node.state === "E0") return [];
  if ("CD".includes(letter(node))) return EXITS;
  return node.state === "F0" ? ["E0", "F1"] : ["E0"];
}

/** Whether w infects v. */
export function infects(w: Node | View, v: Node | View): boolean {
  if (letter(v) !== "C" && v.state !== "D0") return false;
  return (
    w.state === "A" ||
    (w.state === "C1" && v.state === "C0") ||
    ((letter(w) === "E" || w.state === "D1") && isOver(w, v))
  );
}

/** Whether neighbour w keeps the node from taking Cycle 2's step. */
export function holdsCycle(w: View, node: Node): boolean {
  return (
    infects(w, node) ||
    infects(node, w) ||
    (node.state === "A" && w.state === "F1" && isOver(w, node))
  );
}

/** Whether Float 1 would have the node point at neighbour w. */
export function isFooting(w: View, node: Node): boolean {
  return isOver(node, w) && (letter(w) !== "E" || node.state === "E0");
}

function mayGo(turn: Turn, next: Node): boolean {
  return (turn.free || sameFace(turn.node, next)) && isSafe(next, turn.neighbours);
}

/** Makes a change if the Interface allows it and the node that results is safe. */
function go(turn: Turn, fields: Partial<Node>): boolean {
  const next = changed(turn.node, fields);
  if (!mayGo(turn, next)) return false;
  if (!sameFace(turn.node, next)) turn.faceChanged = true;
  turn.node = next;
  return true;
}

/** Tries the neighbour pointed at, then the ports in rising order, until `attempt` succeeds. */
function forSomeNeighbour(turn: Turn, attempt: (w: View, port: number) => boolean): void {
  const pointer = turn.node.pointer;
  if (!isRoot(turn.node) && attempt(turn.neighbours[pointer], pointer)) return;
  turn.neighbours.some((w, port) => port !== pointer && attempt(w, port));
}

function repair(turn: Turn): void {
  if (isRoot(turn.node)) turn.node = changed(turn.node, { state: "A" });
  if (!turn.free || !(isRoot(turn.node) || "CE".includes(letter(turn.node)))) return;
  forSomeNeighbour(turn, (w, pointer) => {
    if (w.state !== "A" || !isOver(turn.node, w)) return false;
    const next = changed(turn.node, { state: "A", pointer, closed: true });
    if (!isLegal(next, turn.neighbours)) return false;
    turn.node = next;
    return true;
  });
}

function float1(turn: Turn): void {
  if (isRoot(turn.node)) return;
  forSomeNeighbour(turn, (w, pointer) => isFooting(w, turn.node) && go(turn, { pointer }));
}

function float2(turn: Turn): void {
  const node = turn.node;
  if (isRoot(node)) return;
  if (node.state !== "E0") statesTowardFloat(node).some((state) => go(turn, { state }));
  else if (!turn.neighbours.some((w) => isOver(node, w)))
    go(turn, { state: "F0", slope: (node.slope + 1) % 3 });
}

function cycle1(turn: Turn, coin: Coin): void {
  const node = turn.node;
  if (isRoot(node)) {
    if (node.state === "D0") go(turn, { state: "A" });
    if (
      node.state === "B0" &&
      mayGo(turn, changed(node, { state: "C0" })) &&
      mayGo(turn, changed(node, { state: "C1" }))
    ) {
      go(turn, { state: coin() === 0 ? "C0" : "C1" });
    }
  } else if ("DF".includes(letter(node))) {
    forSomeNeighbour(turn, (w, pointer) => w.state === "A" && go(turn, { state: "A", pointer }));
  } else if (node.state === "B0") {
    forSomeNeighbour(turn, (w, pointer) => w.state === "C1" && go(turn, { state: "C1", pointer }));
  }
}

function cycle2(turn: Turn): void {
  const node = turn.node;
  const state = NEXT_IN_CYCLE[node.state];
  if (!state || (isRoot(node) && node.state === "B0")) return;
  if (turn.neighbours.some((w) => holdsCycle(w, node))) return;
  if (go(turn, { state }) && isRoot(node) && state === "D0") go(turn, { state: "A" });
}

function infect(turn: Turn): void {
  const node = turn.node;
  const states: readonly State[] = node.state === "D0" ? ["D1"] : EXITS;
  forSomeNeighbour(
    turn,
    (w, pointer) => infects(w, node) && states.some((state) => go(turn, { state, pointer })),
  );
}

/** Runs one line, and says whether it changed the node. */
function run(turn: Turn, rule: Rule, line: (turn: Turn) => void): boolean {
  const before = turn.node;
  line(turn);
  if (sameNode(before, turn.node)) return false;
  turn.rules.push(rule);
  return true;
}

export function leaderElection(node: Node, neighbours: readonly View[], coin: Coin): Outcome {
  if (!isLegal(node, neighbours) || isCrash(node) || isRootOverNonRoot(node, neighbours)) {
    const crashed = crash(node);
    return { node: crashed, rules: sameNode(node, crashed) ? [] : ["Crash"] };
  }
  const turn: Turn = {
    node,
    neighbours,
    free: isFree(node, neighbours),
    faceChanged: false,
    rules: [],
  };
  if (isSafe(node, neighbours)) {
    run(turn, "Float 1", float1);
    run(turn, "Float 2", float2);
    if (!run(turn, "Cycle 1", () => cycle1(turn, coin))) run(turn, "Cycle 2", cycle2);
    run(turn, "Infect", infect);
  } else {
    run(turn, "Repair", repair);
  }
  return {
    node: turn.faceChanged ? changed(turn.node, { closed: true }) : turn.node,
    rules: turn.rules,
  };
}
