import type { Wire, WireEnd } from "../../../src/model/wiring.ts";
import type { Clock } from "../../clock.ts";
import type { BindingInterface, PortInfo } from "../../ports/binding-types.ts";
import type { BoardProfile } from "../../rig/profile.ts";
import { ConsoleCable } from "./console-cable.ts";
import type { Header } from "./header.ts";
import type { Machine, MachineMaker, Readings, Socket } from "./machine.ts";
import { Scheduler } from "./scheduler.ts";

export interface WorldOptions {
  readonly boards: readonly BoardProfile[];
  readonly wires: readonly Wire[];
  readonly machine: MachineMaker;
  readonly seed: string;
  /** Holds virtual time to the wall clock. */
  readonly paced?: boolean;
}

/** A seeded clock, wires, power switches and console cables, around machines of any kind. */
export class World {
  readonly clock: Clock;
  readonly binding: BindingInterface;
  private readonly scheduler: Scheduler;
  private readonly machines: readonly Machine[];
  private readonly cables = new Map<string, ConsoleCable>();

  constructor(private readonly options: WorldOptions) {
    this.scheduler = new Scheduler(options.paced ?? false);
    this.clock = this.scheduler.clock;
    this.machines = options.boards.map((profile, index) => {
      const machine = options.machine(profile, this.scheduler, `${options.seed}/board ${index}`);
      this.cables.set(this.path(index), new ConsoleCable(machine, this.scheduler));
      return machine;
    });
    for (const [a, b] of options.wires) {
      const [near, far] = [this.freeUart(a), this.freeUart(b)];
      near.outgoing = far.incoming;
      far.outgoing = near.incoming;
    }
    this.binding = {
      list: async () => this.list(),
      open: async (open) => {
        const cable = this.cables.get(open.path);
        if (!cable) throw new Error(`No such file or directory, cannot open ${open.path}`);
        return cable.open(open);
      },
    };
  }

  path(board: number): string {
    return `virtual:${board}`;
  }

  setPower(board: number, on: boolean): void {
    this.machines[board].setPower(on);
  }

  header(board: number): Header {
    return this.machines[board].header;
  }

  level(board: number, pin: string): number {
    return this.machines[board].level(pin);
  }

  /** For tests and benchmarks. */
  probe(board: number): Readings {
    return this.machines[board].readings();
  }

  /** Stops time for good. Ports that are still open see a disconnection. */
  close(): void {
    this.scheduler.close();
    for (const cable of this.cables.values()) cable.unplug();
    this.cables.clear();
  }

  private freeUart({ board, port }: WireEnd): Socket {
    const socket = this.machines[board]?.uarts[port];
    if (!socket || socket.outgoing) throw new RangeError(`Board ${board} has no free port ${port}`);
    return socket;
  }

  private list(): PortInfo[] {
    return this.machines.flatMap(({ serial }, index) => {
      const path = this.path(index);
      if (!this.cables.get(path)?.present) return [];
      const [vendorId, productId] = this.options.boards[index].usb[0]?.split(":") ?? [];
      const unknown = { manufacturer: undefined, pnpId: undefined, locationId: undefined };
      return [{ path, serialNumber: serial, vendorId, productId, ...unknown }];
    });
  }
}
