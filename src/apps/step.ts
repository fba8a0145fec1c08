/**
 * The app's part of an activation: waves on the tree, and a synchronizer that rides on them. It follows
 * the election's part, and reads the tree off the slope.
 */
import { isOver, isRoot, type Node, type View } from "../protocol/node.ts";
import type { Board, Learned, Payload } from "./app.ts";
import { type AppProgram, describeForm, type Form } from "./program.ts";
import { type Chance, type Witness, withEvidence } from "./settled.ts";
import type { AppState, AppView, Words } from "./state.ts";

export interface Neighbour {
  readonly port: number;
  readonly node: View;
  readonly app: AppView;
}

export interface Surroundings extends Chance {
  /** After the election's part. */
  readonly node: Node;
  /** In port order. */
  readonly neighbours: readonly Neighbour[];
  readonly input: () => number;
  readonly onError?: (thrown: unknown) => void;
}

function payloadOf(form: Form, words: Words): Payload {
  return form.list ? [...words] : words[0];
}

export function boardOf(node: Node, state: AppState): Board {
  return { isRoot: isRoot(node), depth: node.height, parentPort: state.parent, input: state.input };
}

/** One node's step, given where it stands. */
class AppTurn {
  private readonly children: readonly Neighbour[];
  private readonly parent: Neighbour | undefined;

  constructor(
    private readonly program: AppProgram,
    private readonly around: Surroundings,
  ) {
    const { node, neighbours } = around;
    this.parent = isRoot(node) ? undefined : neighbours.find((w) => isOver(node, w.node));
    this.children = neighbours.filter((w) => w.app.child && w !== this.parent);
  }

  step(before: AppState): AppState {
    const after = this.wave(before);
    const { node, neighbours } = this.around;
    const witnesses = neighbours.map(
      (w): Witness => ({
        port: w.port,
        role: w === this.parent ? "parent" : w.app.child ? "child" : "other",
        evidence: w.app.evidence,
      }),
    );
    return withEvidence(before, after, node, witnesses, this.around);
  }

  private wave(before: AppState): AppState {
    const me: AppState = { ...before, parent: this.parent?.port ?? -1 };
    const root = isRoot(this.around.node);
    const phases = this.children.map((child) => child.app.phase);
    const all = (phase: AppState["phase"]): boolean => phases.every((each) => each === phase);
    if (!root && this.parent?.app.phase !== "B")
      return me.phase === "F" && phases.includes("B") ? me : { ...me, phase: "C" };
    if (me.phase === "C") return all("C") ? this.broadcast(me) : me;
    if (me.phase === "F") return root ? { ...me, phase: "C" } : me;
    if (!all("F")) return me;
    const { up } = this.gather(me, false);
    return root ? { ...me, phase: "C", up, result: up } : { ...me, phase: "F", up };
  }

  /** A function that throws, or gives another shape, gives zeros: the wave must go on. */
  private compute(form: Form, func: () => Payload): Words {
    try {
      const value = func();
      if (
        form.list ? (value as Words | undefined)?.length !== form.words : typeof value !== "number"
      )
        throw new Error(`a payload must be ${describeForm(form)}`);
      return [...Int32Array.from(typeof value === "number" ? [value] : value)];
    } catch (thrown) {
      this.around.onError?.(thrown);
      return Array(form.words).fill(0);
    }
  }

  private broadcast(before: AppState): AppState {
    const { app, shape } = this.program;
    let me: AppState = { ...before, phase: "B", input: this.around.input() };
    if (this.parent) {
      const { parity, restart, down, fold } = this.parent.app;
      me = { ...me, parity, restart, down, result: fold };
    } else {
      const clock = me.clock + 1 < shape.restartEvery ? me.clock + 1 : 0;
      const choose = app.wave?.down;
      const board = boardOf(this.around.node, me);
      const down = choose ? this.compute(shape.down, () => choose(board)) : [];
      me = { ...me, parity: me.parity ? 0 : 1, clock, restart: clock === 0, down };
    }
    return this.synchronize(shape.inherits ? this.gather(me, true) : me);
  }

  /** Folds the children into the node's own share, perhaps noting on the way what each is to be sent. */
  private gather(me: AppState, handing: boolean): AppState {
    const { app, shape } = this.program;
    const { wave } = app;
    if (!wave) return me;
    const { inherit } = wave;
    const down = (): Payload => payloadOf(shape.down, me.down);
    const handed = [...me.handed];
    let up = this.compute(shape.up, () => wave.up(boardOf(this.around.node, me), down()));
    for (const child of this.children) {
      const before = (): Payload => payloadOf(shape.up, up);
      if (handing && inherit)
        handed[child.port] = this.compute(shape.down, () => inherit(down(), before()));
      up = this.compute(shape.up, () => wave.fold(before(), payloadOf(shape.up, child.app.fold)));
    }
    return { ...me, up, handed };
  }

  /** No wave begins until the last has ended everywhere, so the other bank is every node's last step. */
  private synchronize(me: AppState): AppState {
    const { app, shape } = this.program;
    const { sync } = app;
    if (!sync) return me;
    const last = (of: AppState | AppView): Payload =>
      payloadOf(shape.state, of.banks[1 - me.parity]);
    const board = boardOf(this.around.node, me);
    const others = this.around.neighbours.map((w) => last(w.app));
    const next = this.compute(shape.state, () =>
      me.restart ? sync.init(board) : sync.step(last(me), others, board),
    );
    return {
      ...me,
      banks: me.parity ? [me.banks[0], next] : [next, me.banks[1]],
      kept: me.restart ? me.banks[1 - me.parity] : me.kept,
    };
  }
}

export function appStep(program: AppProgram, before: AppState, around: Surroundings): AppState {
  return new AppTurn(program, around).step(before);
}

/** Whether a step took a root through the end of a wave. */
export function endsWave(node: Node, before: AppState, after: AppState): boolean {
  return isRoot(node) && before.phase === "B" && after.phase === "C";
}

/** As JSON gives it to the host. Throws what the app throws. */
export function outputOf({ app, shape }: AppProgram, node: Node, state: AppState): unknown {
  const learned = {
    ...boardOf(node, state),
    down: payloadOf(shape.down, state.down),
    result: payloadOf(shape.up, state.result),
    state: payloadOf(shape.state, state.kept),
    ...(state.evidence && { settled: state.evidence.settled }),
  } as Learned<Payload, Payload, Payload>;
  const output = app.output ? app.output(learned) : app.wave ? learned.result : learned.state;
  return JSON.parse(JSON.stringify(output ?? null));
}
