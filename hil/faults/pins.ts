/** Reads a board's pins: from outside where the backend can, and otherwise on its console. */
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import type { RunningBoard } from "../observe/running-board.ts";
import type { WatchedRig } from "../observe/watched-rig.ts";
import { Unsupported } from "./unsupported.ts";

/**
 * Gives the pin's level, or its mode if it has none. `digitalRead` would turn an output that was set
 * without `pinMode` into an input, so only inputs are read. An automatic pull, which that drops, is
 * put back before a second reading.
 * STM32 ports, which alone give `in_addr`, report a negated pin's output as it is on the wire.
 */
const LEVEL_OF =
  "(function(p){if(!(p instanceof Pin))return null;if(!p.getInfo)return false;" +
  "var i=p.getInfo(),m=i.mode||'unset',v;" +
  "if(m[0]=='o')return i.output^(i.in_addr&&i.negated?1:0);if(m[0]!='i')return m;" +
  "v=digitalRead(p);if(getPinMode(p)!=m){pinMode(p,m);v=digitalRead(p);pinMode(p,m,true)}return v})";

async function askConsole(board: RunningBoard, pin: string): Promise<number | string> {
  const { name, console } = board;
  if (board.overLinks)
    throw new Unsupported(`board ${name} has no cable, so its pins cannot be read`);
  if (console.board.profile.id === "LINUX")
    throw new Unsupported(`board ${name} is the Linux interpreter, which has no pins to read`);
  if (board.power === "off") return "is off";
  const answer = z.union([z.number(), z.string(), z.null(), z.literal(false)]);
  const expression = `${LEVEL_OF}(global[${JSON.stringify(pin)}])`;
  const level = await board.required(console.evaluate(expression, answer));
  if (level === false)
    throw new Unsupported(`board ${name} lacks Pin.getInfo, so reading a pin would disturb it`);
  if (level === null) throw new InputError(`board ${name} has no pin ${pin}`);
  return typeof level === "number"
    ? level
    : `has ${pin} in the mode ${level}, which shows no level`;
}

/** The pin's level, or else what is to be said of the board, such as "is off". */
export async function readPin(
  rig: WatchedRig,
  board: number,
  pin: string,
): Promise<number | string> {
  return rig.bench.pins?.(board)?.read(pin) ?? askConsole(rig.boards[board], pin);
}
