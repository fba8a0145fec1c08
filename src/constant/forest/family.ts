/** A node's parent and children in the forest. */
import { SELF } from "../../protocol/node.ts";
import type { Site } from "../variant.ts";
import type { Memory } from "./memory.ts";

export type ForestSite = Site<Memory>;

/** A tree's root is its own parent. The pointer must not be dead. */
export function parentOf({ memory, neighbours }: ForestSite): Readonly<Memory> {
  return memory.parent === SELF ? memory : neighbours[memory.parent];
}

export function isChild({ neighbours, portsBack }: ForestSite, port: number): boolean {
  return port !== SELF && port < neighbours.length && neighbours[port].parent === portsBack[port];
}

/** The port of the first child past `after` that passes the test, or SELF. */
export function findChild(
  { neighbours, portsBack }: ForestSite,
  test: (child: Readonly<Memory>) => boolean,
  after = SELF,
): number {
  for (let port = after + 1; port < neighbours.length; port++) {
    if (neighbours[port].parent === portsBack[port] && test(neighbours[port])) return port;
  }
  return SELF;
}

export function someChild(site: ForestSite, test: (child: Readonly<Memory>) => boolean): boolean {
  return findChild(site, test) !== SELF;
}

export function anyChild(): boolean {
  return true;
}
