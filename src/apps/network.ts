/** An app's states across a rig, whose ports may have gaps, in the atomic model. */
import { type Node, viewOf } from "../protocol/node.ts";
import { type AppProgram, wavesToSettle } from "./program.ts";
import { type AppState, appViewOf } from "./state.ts";
import { appStep, endsWave, outputOf } from "./step.ts";

/** One of a node's edges: its own port, the neighbour, and the neighbour's port. */
export interface Edge {
  readonly port: number;
  readonly to: number;
  readonly farPort: number;
}

export class AppNetwork {
  /** The latest thing that the app threw on each node. */
  readonly errors = new Map<number, string>();
  /** By root, the waves completed. */
  private readonly waves = new Map<number, number>();

  constructor(
    private readonly program: AppProgram,
    readonly states: AppState[],
    private readonly input: (v: number) => number,
  ) {}

  step(v: number, nodes: readonly Node[], edges: readonly Edge[]): void {
    const before = this.states[v];
    this.states[v] = appStep(this.program, before, {
      node: nodes[v],
      neighbours: edges.map(({ port, to, farPort }) => ({
        port,
        node: viewOf(nodes[to], farPort),
        app: appViewOf(this.states[to], farPort),
      })),
      input: () => this.input(v),
      // The tree is stable, so no other root has an epoch to clash with.
      epoch: () => 0,
      onError: (thrown) => this.errors.set(v, this.program.describeError(thrown)),
    });
    if (endsWave(nodes[v], before, this.states[v])) this.waves.set(v, (this.waves.get(v) ?? 0) + 1);
  }

  hasSettled(roots: readonly number[]): boolean {
    return roots.every((v) => (this.waves.get(v) ?? 0) >= wavesToSettle(this.program.shape));
  }

  output(v: number, node: Node): unknown {
    try {
      return outputOf(this.program, node, this.states[v]);
    } catch (thrown) {
      this.errors.set(v, this.program.describeError(thrown));
      return null;
    }
  }
}
