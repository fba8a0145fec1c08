/** Views of the rows of the register file that have a word for each port. */
import { Reg, Row } from "../format/registers.ts";
import { ports } from "./board.ts";
import { wordsAt } from "./memory.ts";

export const views = wordsAt(Reg.Ports, ports);
export const heard = wordsAt(Reg.Ports + Row.Heard * ports, ports);
export const mine = wordsAt(Reg.Ports + Row.Mine * ports, ports);
export const theirs = wordsAt(Reg.Ports + Row.Theirs * ports, ports);
/** Where the rows end, and the frame being sent begins. */
export const frameWord: number = Reg.Ports + Row.Count * ports;
