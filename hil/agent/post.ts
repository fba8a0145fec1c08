/** The one request by which a board with the relay sends packets for the host. */
import { z } from "zod";
import type { BoardConsole } from "../console/board-console.ts";

export function postPacket(console: BoardConsole, port: number, base64: string): Promise<void> {
  return console.tell(`SN.p(${port},"${base64}")`);
}

export function hasRelay(console: BoardConsole): Promise<boolean> {
  return console.evaluate("!!(global.SN&&SN.p)", z.boolean());
}
