/** Checks a command's tag, in slices between which the board takes its turns. */
import { absorb, Chaskey } from "../../format/chaskey.ts";
import { now } from "../board.ts";

enum Slice {
  /** A block takes a Pico 30 ms in JavaScript. */
  Blocks = 1,
  NativeBlocks = 8,
}

let absorbNatively: typeof absorb;

export function absorbWith(machineCode: typeof absorb): void {
  absorbNatively = machineCode;
}

/**
 * @param keys the key and its first subkey, as bytes
 * @param texts the start of the message. Each is filled with zeros to whole blocks.
 * @param last the last block, and then the tag
 */
export function checkTag(
  keys: string,
  texts: string[],
  last: Int32Array,
  done: (isRight: boolean) => void,
): void {
  var work = new Int32Array(2 * Chaskey.Words);
  var bytes = new Uint8Array(work.buffer) as EspruinoBytes;
  var at = 0;
  bytes.set(keys);
  var subkey = new Int32Array(work.subarray(Chaskey.Words));
  var slice = (): void => {
    var began = now();
    var left: number = NATIVE ? Slice.NativeBlocks : Slice.Blocks;
    var difference = 0;
    if (texts[0]) {
      for (; left-- && at < texts[0].length; at += Chaskey.Bytes) {
        work.fill(0, Chaskey.Words);
        bytes.set(texts[0].substr(at, Chaskey.Bytes), Chaskey.Bytes);
        (NATIVE ? absorbNatively : absorb)(work);
      }
      if (at >= texts[0].length) {
        texts.shift();
        at = 0;
      }
      setTimeout(slice, (now() - began) | 0);
    } else {
      for (left = Chaskey.Words; left--; ) work[Chaskey.Words + left] = last[left] ^ subkey[left];
      (NATIVE ? absorbNatively : absorb)(work);
      for (left = Chaskey.Words; left--; )
        difference |= work[left] ^ subkey[left] ^ last[Chaskey.Words + left];
      done(!difference);
    }
  };
  setTimeout(slice, 0);
}
