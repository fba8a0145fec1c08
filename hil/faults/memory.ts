/** Memory faults, as edits to the register file. */
import { Reg } from "../../firmware/format/registers.ts";
import { encodeNode } from "../../firmware/format/words.ts";
import type { Node } from "../../src/protocol/node.ts";

/** The register becomes `(value & keep) ^ flip`. */
export interface Edit {
  readonly word: number;
  readonly keep: number;
  readonly flip: number;
}

export function setWord(word: number, value: number): Edit {
  return { word, keep: 0, flip: value };
}

export function flipBit(word: number, bit: number): Edit {
  return { word, keep: -1, flip: 1 << bit };
}

/** A board that was still listening after its boot would overwrite the node, so that ends too. */
export function setNode(node: Node): Edit[] {
  return [setWord(Reg.Node, encodeNode(node)), setWord(Reg.Listen, 0), setWord(Reg.Grace, 0)];
}
