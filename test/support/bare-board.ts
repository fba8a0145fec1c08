import { runInNewContext } from "node:vm";
import { crc32 } from "node:zlib";
import { Frame } from "../../firmware/format/frame.ts";
import { portRegister, Reg, registerCount } from "../../firmware/format/registers.ts";
import { parseReply, wordsOf } from "../../hil/console/reply.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { ThumbFunction } from "../../hil/virtual/thumb/function.ts";

export function frameOf({ counter = 0, hears = true, tag = 0x1234, view = 0, app = [] }) {
  const frame = Buffer.alloc(Frame.Bytes + 4 * app.length);
  frame.writeInt32LE(Frame.Sync | (counter << 8) | (hears ? Frame.HearsYou : 0) | (tag << 16), 0);
  frame.writeInt32LE(view, 4);
  for (const [index, word] of app.entries()) frame.writeInt32LE(word, 8 + 4 * index);
  frame.writeUInt32LE(crc32(frame.subarray(0, -4)), frame.length - 4);
  return frame;
}

export function fieldsOf(frame) {
  return {
    counter: frame[1] & 127,
    hears: frame[1] > 127,
    tag: frame.readUInt16LE(2),
    view: frame.readInt32LE(4),
  };
}

export const KERNELS = ["js", "native"];

/**
 * Runs a bundle with nothing attached: the test plays the neighbours and turns the clock by hand.
 * Machine code runs on rp2040js's core, with every access checked. `thumb` has the options for that.
 */
export function bareBoard(bundle, { type = "PICO_R1_3", serial = "1", thumb = {} } = {}) {
  const { uarts } = profileFor(type);
  const timers = [];
  const listeners = [];
  const board = { now: 0, sent: uarts.map(() => []), printed: [], calls: [], led: false };
  const bytes = (data) =>
    typeof data === "string" ? Buffer.from(data, "latin1") : Buffer.from(data);
  const addTimer =
    (repeats) =>
    (run, ms, ...args) =>
      timers.push({ run: () => run(...args), ms, due: board.now + ms, repeats }) - 1;
  const globals = {
    process: { env: { BOARD: type, VERSION: "2v29" }, on: () => {} },
    E: {
      CRC32: (data) => crc32(bytes(data)),
      toUint8Array: (text) => Uint8Array.from(bytes(text)),
      hwRand: () => 0,
      // A whole buffer is its own string, for `nativeCall`.
      toString: (data) => (data.length > 2048 ? data : bytes(data).toString("latin1")),
      nativeCall(offset, _signature, memory) {
        // The first is the unpacker, which takes a million cycles.
        const strict = board.code !== undefined;
        const code = new ThumbFunction(memory, offset, { strict, ...thumb });
        board.code = code;
        return (...words) => code.call(...words);
      },
      setConsole: (...args) => board.calls.push(["setConsole", ...args]),
      enableWatchdog: (...args) => board.calls.push(["enableWatchdog", ...args]),
    },
    atob,
    btoa: (data) => bytes(data).toString("base64"),
    getTime: () => board.now / 1000,
    getSerial: () => serial,
    print: (line) => board.printed.push(line),
    setInterval: addTimer(true),
    setTimeout: addTimer(false),
    clearInterval: (id) => Object.assign(timers[id], { due: Number.POSITIVE_INFINITY }),
    changeInterval: (id, ms) => Object.assign(timers[id], { ms, due: board.now + ms }),
    LED1: { write: (on) => Object.assign(board, { led: Boolean(on) }) },
    Uint8Array: class extends Uint8Array {
      set(data, offset = 0) {
        super.set(
          typeof data === "string" ? bytes(data).subarray(0, this.length - offset) : data,
          offset,
        );
      }
    },
  };
  for (const [port, { device }] of uarts.entries()) {
    globals[device] = {
      setup: () => board.calls.push(["setup", device]),
      on: (_, listener) => listeners.push(listener),
      write: (data) => board.sent[port].push(Buffer.from(typeof data === "number" ? [data] : data)),
    };
  }
  runInNewContext(`var global=this;${bundle}`, globals);

  const registers = () => {
    globals.SN.r("t", 0, registerCount(uarts.length));
    return wordsOf(parseReply(board.printed.pop()).payload);
  };
  return Object.assign(board, {
    SN: globals.SN,
    registers,
    register: (which) => registers()[which],
    portRegister: (row, port) => registers()[portRegister(row, uarts.length, port)],
    steps: () => registers()[Reg.Steps],
    receive: (port, data) => listeners[port](data.toString("latin1")),
    wait(ms) {
      const end = board.now + ms;
      for (;;) {
        const next = timers.reduce((a, b) => (b.due < a.due ? b : a));
        if (next.due > end) break;
        board.now = next.due;
        next.due = next.repeats ? next.due + Math.max(next.ms, 1) : Number.POSITIVE_INFINITY;
        next.run();
      }
      board.now = end;
    },
  });
}
