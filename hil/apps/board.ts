/** What messages and the setting need of a running board. */
import { InputError, RigError } from "../../src/errors.ts";
import { printable } from "../../src/text.ts";
import type { BoardAgent } from "../agent/agent.ts";
import type { AppInfo } from "../agent/status.ts";

export interface SettingRecord {
  readonly version: number;
  /** Undefined if the record is damaged, which a sound board never lets the host see. */
  readonly value: unknown;
  readonly crc: number;
}

/** What polls have learned. */
export interface Shared {
  id?: number;
  /** The boot that gave the id. Another board may have taken this one's place since. */
  boot?: number;
  record?: SettingRecord;
  /** Runs at the end of each poll of the board. */
  onPoll?: () => Promise<void>;
}

export interface AppBoard {
  readonly name: string;
  readonly agent: BoardAgent;
  readonly app: AppInfo | undefined;
  readonly boot: number | undefined;
  readonly running: boolean;
  readonly overLinks: boolean;
  readonly silence: string | undefined;
  readonly shared: Shared;
  required<T>(request: Promise<T>): Promise<T>;
}

export interface AppBoards {
  readonly boards: readonly AppBoard[];
}

export function uses(board: AppBoard, service: "messages" | "setting"): boolean {
  return board.app?.uses?.includes(service) ?? false;
}

export function requireUse(board: AppBoard, service: "messages" | "setting"): void {
  if (uses(board, service)) return;
  const need = service === "messages" ? "sends messages or has onMessage" : "uses the setting";
  throw new InputError(printable(`Board "${board.name}" runs no app that ${need}.`));
}

/** The board at which the host hands something in, unless it names one. */
export function firstAnswering<Board extends AppBoard>(boards: readonly Board[]): Board {
  const able = boards.filter(({ running, silence }) => running && silence === undefined);
  const board = able.find(({ overLinks }) => !overLinks) ?? able[0];
  if (!board) throw new RigError("no board is running");
  return board;
}
