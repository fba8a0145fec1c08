export interface WatchOptions {
  readonly pin: string;
  readonly repeat: boolean;
  /** 1 for rising, -1 for falling and 0 for both. */
  readonly edge: number;
  readonly debounceMs: number;
  /** Times are the network's. */
  fire(high: boolean, at: number, lastAt: number | undefined): void;
}

interface Edge {
  readonly pin: string;
  readonly high: boolean;
  readonly at: number;
}

interface Watch extends WatchOptions {
  high: boolean;
  lastAt?: number;
  /** The latest edge, which counts once the pin has been quiet for long enough. */
  bouncing?: Edge;
}

const dueAt = ({ bouncing, debounceMs }: Watch): number => (bouncing?.at ?? Infinity) + debounceMs;

/** `setWatch`, after `jsiIdle` in jsinteractive.c. */
export class Watches {
  private readonly watches = new Map<number, Watch>();
  /** The level of each pin that has been watched. */
  private readonly levels = new Map<string, boolean>();
  private edges: Edge[] = [];

  get nextAt(): number {
    if (this.watches.size === 0) return Infinity;
    return Math.min(this.edges[0]?.at ?? Infinity, ...[...this.watches.values()].map(dueAt));
  }

  /** An id is one more than the newest living watch's. */
  add(options: WatchOptions, high: boolean): number {
    const id = Math.max(0, ...this.watches.keys()) + 1;
    this.watches.set(id, { ...options, high });
    this.levels.set(options.pin, high);
    return id;
  }

  remove(id: number): boolean {
    return this.watches.delete(id);
  }

  clear(): void {
    this.watches.clear();
    this.edges = [];
  }

  /** Queues an edge, as the pin's interrupt does, if the level is new. */
  notice(pin: string, high: boolean, at: number): void {
    if (this.levels.get(pin) !== !high) return;
    this.levels.set(pin, high);
    const watched = [...this.watches.values()].some((watch) => watch.pin === pin);
    if (watched) this.edges.push({ pin, high, at });
  }

  runDue(now: number): void {
    if (this.watches.size === 0 && this.edges.length === 0) return;
    for (const edge of this.edges.splice(0)) {
      this.settleBy(edge.at);
      for (const [id, watch] of [...this.watches]) {
        if (watch.pin !== edge.pin) continue;
        if (watch.debounceMs === 0) this.accept(id, watch, edge);
        else watch.bouncing = edge;
      }
    }
    this.settleBy(now);
  }

  private settleBy(time: number): void {
    for (const [id, watch] of [...this.watches]) {
      const edge = watch.bouncing;
      if (!edge || dueAt(watch) > time) continue;
      watch.bouncing = undefined;
      if (edge.high !== watch.high) this.accept(id, watch, edge);
    }
  }

  private accept(id: number, watch: Watch, { high, at }: Edge): void {
    const living = () => this.watches.get(id) === watch;
    const { lastAt } = watch;
    watch.high = high;
    watch.lastAt = at;
    if (!living() || watch.edge === (high ? -1 : 1)) return;
    watch.fire(high, at, lastAt);
    if (!watch.repeat && living()) this.remove(id);
  }
}
