/** Updates over the links. See format/update.ts for the operations, and format/slots.ts for the files. */
import { Chaskey } from "../../format/chaskey.ts";
import { Reg } from "../../format/registers.ts";
import { Relay } from "../../format/relay.ts";
import { type Label, Slot, Stored } from "../../format/slots.ts";
import { Limit } from "../../format/timing.ts";
import { Command, Flag, Room, Spare, UpdateOperation, Verdict } from "../../format/update.ts";
import { crc32, globals } from "../board.ts";
import { R, salt } from "../memory.ts";
import { packet, packetBytes } from "./hop.ts";
import { operations, request, textOf } from "./mailbox.ts";
import { checkTag } from "./tag.ts";

enum Pause {
  /** A restart drops what the UARTs have yet to send. */
  ForReplyMs = 50,
}

// `offerUpdates` sets these, so that a build without the relay keeps nothing of this file.
let storage: EspruinoStorage;
let running: Label;
let spareSlot: Slot;
let spare: string;

/** Only a command with the right tag sets these two, and never both. */
let token: number | undefined;
let isChecked: boolean | undefined;
let challenge: string | undefined;
let verdict: Verdict | undefined;

/** Flash is written once, and pieces repeat and overlap. A write at 0 would make a new file. */
function store(at: number, data: string): void {
  var old = storage.read(spare, at, data.length);
  if (at && old && old !== data) {
    if (old === "\xff".repeat(old.length)) storage.write(spare, data.substr(0, old.length), at);
    else if (old[4]) {
      store(at, data.substr(0, 4));
      store(at + 4, data.substr(4));
    }
  }
}

/** Hears each piece that passes or arrives. Its data begins at word `dataAt` of the packet in hand. */
export function takePiece(dataAt: number): void {
  if (packet[dataAt] === token)
    store(
      4 * (packet[0] >>> Relay.OffsetShift),
      E.toString(packetBytes.subarray(4 * dataAt + 4, 4 * Relay.CrcAt)),
    );
}

/** Each step makes or erases one file, and leaves the loader a whole program. Gives whether it could be done. */
function obey(command: Command, order: Int32Array): boolean {
  var free = storage.getFree();
  if (!globals.SN_TRIAL === (command === Command.Confirm)) return false;
  if (command === Command.Confirm)
    storage.write(Stored.Label + running[0], JSON.stringify(running));
  storage.erase(Stored.Label + spareSlot);
  if (command === Command.Confirm) {
    E.enableWatchdog(Limit.WatchdogSeconds);
    clearInterval(globals.SN_TRIAL as NodeJS.Timeout);
    globals.SN_TRIAL = 0;
  } else if (command === Command.Switch) {
    if (!isChecked || free < Room.ToSwitch) return false;
    storage.write(Stored.Trial, JSON.stringify([spareSlot, order[1] >>> 0, order[2], order[3]]));
    setTimeout(load, Pause.ForReplyMs);
  } else if (command === Command.Tidy) {
    storage.erase(spare);
    // Compacting moves this very program, so it is done by text in RAM, after which nothing else runs.
    setTimeout('clearInterval();require("Storage").compact();load()', Pause.ForReplyMs);
  } else if (command === Command.Begin) {
    if (free < order[2] + Room.BesideProgram) return false;
    storage.erase(spare);
    storage.write(spare, textOf([order[3]]), 0, order[2]);
  }
  isChecked = command === Command.Check;
  token = command < Command.Check ? order[1] : undefined;
  return command <= Command.Tidy;
}

export function offerUpdates(): void {
  running = globals.SN_LABEL as Label;
  // Only the loader can undo an update.
  if (!running) return;
  storage = (globals.require as (name: string) => EspruinoStorage)("Storage");
  spareSlot = running[0] ? Slot.First : Slot.Second;
  spare = Stored.Program + spareSlot;
  operations[UpdateOperation.Status] = () => {
    if (!challenge && verdict !== Verdict.Checking)
      challenge = textOf([E.hwRand() ^ salt, getTime() * 1e6, globals.SN_BUILD as number]);
    var flags = (R[Reg.Live] << Flag.LiveShift) | (globals.SN_TRIAL ? Flag.OnTrial : 0);
    return textOf([flags | (verdict as Verdict)]) + (challenge || "");
  };
  operations[UpdateOperation.Spare] = () => {
    var stats = storage.getStats();
    var range = storage.read(spare, request[1], ((request[2] - 1) & (Spare.MostSummed - 1)) + 1);
    var size = (storage.read(spare) || "").length;
    return textOf([crc32(range || ""), size, stats.freeBytes, stats.trashBytes]);
  };
  operations[UpdateOperation.Command] = () => {
    var order = new Int32Array(request.subarray(1, 1 + 2 * Chaskey.Words));
    var keys = storage.read(Stored.Key);
    var texts = [challenge + getSerial()];
    if (challenge) {
      challenge = undefined;
      verdict = keys ? Verdict.Checking : Verdict.NoKey;
      if (keys) {
        if (order[0] === Command.Check) {
          token = undefined;
          texts.unshift(storage.read(spare) || "?");
        }
        checkTag(keys, texts, order, (isRight) => {
          verdict = isRight ? Verdict.NotNow : Verdict.WrongTag;
          if (isRight && obey(order[0], order)) verdict = Verdict.Done;
        });
      }
    }
    return "1";
  };
}
