/** The token that walks the tree's depth-first tour. One trip is a sweep. */
import { SELF } from "../protocol/node.ts";
import { BACK, BUSY, IDLE, type Site } from "./cell.ts";
import type { Control } from "./control.ts";

function isChild({ neighbours, portsBack }: Site, port: number): boolean {
  return port !== SELF && port < neighbours.length && neighbours[port].parent === portsBack[port];
}

function isCalled({ cell, neighbours, portsBack }: Site, isLeader: boolean): boolean {
  if (isLeader || cell.parent === SELF || cell.parent >= neighbours.length) return isLeader;
  const { token, visiting } = neighbours[cell.parent];
  return token === BUSY && visiting === portsBack[cell.parent];
}

/** A pointer at anything but a child counts as SELF. */
function visited(site: Site): number {
  return isChild(site, site.cell.visiting) ? site.cell.visiting : SELF;
}

function childAfter(site: Site, port: number, backward: boolean): number {
  const degree = site.neighbours.length;
  const stride = backward ? -1 : 1;
  const from = port === SELF && backward ? degree : port;
  for (let next = from + stride; next >= 0 && next < degree; next += stride) {
    if (isChild(site, next)) return next;
  }
  return SELF;
}

/** Whether a chain of calls ends here. In good order that is so at one node of a tree. */
export function isHead(site: Site, isLeader: boolean): boolean {
  if (site.cell.token === IDLE) return isCalled(site, isLeader);
  if (site.cell.token === BACK) return isLeader;
  const port = visited(site);
  return port === SELF || site.neighbours[port].token === BACK;
}

function passOn(site: Site, control: Control): void {
  const { cell, neighbours } = site;
  const port = visited(site);
  if (port !== SELF && neighbours[port].token !== BACK) return;
  const backward = control.isBackward(cell.message);
  const next = childAfter(site, port, backward);
  // Calling only an idle child is what keeps a stray token from joining the true one.
  if (next !== SELF && neighbours[next].token !== IDLE) return;
  if (port !== SELF) cell.message = { ...neighbours[port].message };
  if (next !== SELF) {
    cell.visiting = next;
    return;
  }
  if (backward) control.visit(site);
  cell.token = BACK;
}

/** One node's move. A forward sweep acts as it enters a node, and a backward one as it leaves. */
export function moveToken(site: Site, isLeader: boolean, control: Control): void {
  const { cell } = site;
  if (!isCalled(site, isLeader)) cell.token = IDLE;
  else if (cell.token === IDLE) {
    if (!isLeader) cell.message = { ...site.neighbours[cell.parent].message };
    cell.token = BUSY;
    cell.visiting = SELF;
    if (!control.isBackward(cell.message)) control.visit(site);
  } else if (cell.token === BUSY) passOn(site, control);
  else if (isLeader) {
    cell.message = control.following(cell.message);
    cell.token = IDLE;
  }
}
