/** `slopenet/app`: what an app file is written against. See docs/apps.md. */

export * from "./net.ts";

/** A 32-bit whole number, or a list of one to four. Each of an app's payloads keeps one shape. */
export type Payload = number | readonly number[];

/** Where a board stands in the tree. */
export interface Board {
  /** During recovery several boards may be roots at once. */
  readonly isRoot: boolean;
  /** Hops from the root. */
  readonly depth: number;
  /** The port that leads to the parent, or -1. */
  readonly parentPort: number;
  /** What `input` gave when the latest wave came by. */
  readonly input: number;
}

/** A board, and what the waves have brought it. */
export interface Learned<Down, Up, State> extends Board {
  /** What the latest wave brought down. */
  readonly down: Down;
  /** The fold over the whole network, from the wave before. */
  readonly result: Up;
  /** The state that the synchronous steps had reached when they were last restarted. */
  readonly state: State;
  /** Whether `result` comes from a whole wave on the present tree, as far as this board can know yet. */
  readonly settled: boolean;
}

export interface Wave<Down, Up> {
  /** What the leader sends down. */
  readonly down?: (leader: Board) => Down;
  /** A board's own share of the fold. */
  readonly up: (board: Board, down: Down) => Up;
  /** Joins a board's share with each child's fold, in port order. */
  readonly fold: (a: Up, b: Up) => Up;
  /** What a child is sent instead of `down`, given the fold of its parent and its elder siblings' subtrees. */
  readonly inherit?: (down: Down, before: Up) => Down;
}

export interface Synchronous<State> {
  /** Waves from one restart to the next, from 2 to 32,767. Each but the first is a step. */
  readonly restartEvery: number;
  readonly init: (board: Board) => State;
  /** The next state, from the board's own and all its neighbours', in port order. */
  readonly step: (own: State, neighbours: readonly State[], board: Board) => State;
}

/** Only `setup` and the functions after it may touch hardware or keep anything. They never run in the simulator. */
export interface App<Down = Payload, Up = Payload, State = Payload> {
  readonly wave?: Wave<Down, Up>;
  readonly sync?: Synchronous<State>;
  /** What the host shows for the board: up to 200 characters of JSON. By default `result`, or else `state`. */
  readonly output?: (board: Learned<Down, Up, State>) => unknown;
  /** Takes the LED over from the leader's blinking. `now` is the synchronous state of this very step. */
  readonly led?: (board: Learned<Down, Up, State>, now: State) => boolean;

  /** Called once, at power-up. */
  readonly setup?: () => void;
  /** A whole number, read once a wave. */
  readonly input?: () => number;
  /** Called when the board becomes a root, and when it stops being one. `board` stays up to date. */
  readonly onRoot?: (isRoot: boolean, board: Board) => void;
  /** Called each time a wave reaches the board. */
  readonly onWave?: (board: Learned<Down, Up, State>, now: State) => void;
  /** Called with each message for this board. `from` is the sender's id, or 0 for the host. */
  readonly onMessage?: (message: unknown, from: number) => void;
  /** Called at power-up if the board holds a setting, and whenever that changes. */
  readonly onSetting?: (value: unknown) => void;
}

/** Gives an app its types. Make the result the file's default export. */
export function defineApp<Down = number, Up = number, State = number>(
  app: App<Down, Up, State>,
): App<Down, Up, State> {
  return app;
}
