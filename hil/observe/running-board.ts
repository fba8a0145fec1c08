import type { Kernel } from "../../firmware/format/settings.ts";
import { RigError } from "../../src/errors.ts";
import type { BoardAgent, Order } from "../agent/agent.ts";
import { type Conditions, noConditions } from "../agent/conditions.ts";
import { presumedAgent } from "../agent/formats.ts";
import type { AppInfo, Status } from "../agent/status.ts";
import type { BoardConsole } from "../console/board-console.ts";
import { UNKNOWN_BUILD } from "../flash/build-name.ts";
import { History } from "./history.ts";
import type { Sighting } from "./picture.ts";

/** A board that runs slopenet, as the host knows it. */
export class RunningBoard {
  readonly name: string;
  /** Its place in the rig. */
  readonly index: number;
  /** `Session.start` chooses it by the format that the board reports. */
  agent: BoardAgent;
  app: AppInfo | undefined;
  /** A short printable name for the build that it runs, as read from the board by `Session.start`. */
  build: string = UNKNOWN_BUILD;
  /** "imitated": frozen by the firmware, because the rig has no switch. */
  power: "on" | "off" | "imitated" = "on";
  readonly conditions: Conditions;
  /** Why the latest poll failed. */
  silence: string | undefined;
  /** Its power switch is being worked. */
  switching = false;
  /** The host has restarted it, and it has not answered yet. */
  booting = false;
  /** The boot that answered last. Whoever restarts the board forgets it. */
  boot: number | undefined;
  /** When the host last set out to tell it its conditions. */
  toldAt = 0;
  readonly history: History = new History();
  private retry: Promise<unknown> | undefined;

  constructor(readonly console: BoardConsole) {
    this.name = console.board.name;
    this.index = console.index;
    this.agent = presumedAgent(console);
    this.conditions = noConditions(console.board.profile.uarts.length);
  }

  get hooks(): boolean {
    return this.agent.hooks;
  }

  get kernel(): Kernel {
    return this.agent.kernel;
  }

  /** Whether it is part of the network. */
  get running(): boolean {
    return this.power === "on" && !this.conditions.frozen;
  }

  /** A board that fell silent is asked again in the background, so that it holds up no other. */
  async poll(): Promise<Sighting> {
    if (this.power === "off") return "off";
    let seen: Sighting = "silent";
    if (this.silence === undefined) seen = await this.ask();
    else {
      this.retry ??= this.ask().finally(() => {
        this.retry = undefined;
      });
    }
    if (this.power === "imitated") return "off";
    return this.conditions.frozen ? "frozen" : seen;
  }

  /** Carries out any order, tells the board its conditions and reads its status. */
  async exchange(order?: Order): Promise<Status> {
    this.toldAt = this.console.clock.now();
    const reply = await this.agent.exchange(this.conditions, order);
    // This takes a slow link to be as slow one way as the other.
    const replyAgeMs = this.console.roundTripMs / 2;
    const status = {
      ...reply,
      changedAt: reply.changedAt - replyAgeMs,
      rewiredAt: reply.rewiredAt - replyAgeMs,
    };
    const unasked = !this.booting && status.boot !== (this.boot ?? status.boot);
    this.history.note(status, this.console.clock.now(), unasked);
    if (order?.type === "write") this.history.tamperings++;
    this.boot = status.boot;
    return status;
  }

  /** An exchange that must not be lost. */
  command(order?: Order): Promise<Status> {
    return this.required(this.exchange(order));
  }

  /** Names the board in the error of a request that must not be lost. */
  async required<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      throw new RigError(`board ${this.name} stopped answering: ${error.message}`);
    }
  }

  /** Tells the board its conditions now, if it has power and is answering. A later poll would too. */
  async renew(): Promise<void> {
    if (this.power === "off" || this.booting || this.silence !== undefined) return;
    // Over a slow link, asking after the app as well would hold up the next renewal.
    await this.ask(this.console.roundTripMs === 0);
  }

  private async ask(withApp = true): Promise<Sighting> {
    try {
      const status = await this.exchange();
      const { evaluations } = this.console;
      const app = withApp && this.app && (await this.agent.appStatus(this.app));
      if (app) {
        this.history.noteApp(status.boot, app);
        this.history.noteHold(status.boot, evaluations, app.heldMs);
      }
      this.silence = undefined;
      return app ? { ...status, app } : status;
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      this.silence = error.message;
      return "silent";
    }
  }
}
