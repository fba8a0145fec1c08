/** The operations by which the host watches and tests the election over the links. See format/agent.ts. */
import { describeApp } from "slopenet:user-app";
import { Ask, Case, Edit, Flags, Lease } from "../../format/agent.ts";
import { AppAt } from "../../format/app-control.ts";
import { Reg, Row } from "../../format/registers.ts";
import { Request } from "../../format/relay.ts";
import { Slack } from "../../format/timing.ts";
import { appStatus, appWord } from "../app/calls.ts";
import { crc32, now, period, ports, uarts } from "../board.ts";
import { control } from "../control.ts";
import { damage } from "../damage.ts";
import { bytesAt, R, salt } from "../memory.ts";
import { recordsFrom } from "../recorder.ts";
import { operations, request, textOf } from "./mailbox.ts";

declare function load(): void;

type Activate = (node: number, views: Int32Array, live: number, coin: number) => number;

/** Where the request's arguments end. */
function end(): number {
  return (request[0] >> Request.LengthShift) - 1;
}

function status(known?: number): string {
  var seldom = textOf([salt, R[Reg.Changes], R[Reg.ChangedAt], R[Reg.RewiredAt]]);
  return (
    textOf([
      now(),
      R[Reg.Steps],
      R[Reg.Node],
      (R[Reg.Live] << Flags.LiveShift) |
        (R[Reg.Slack] > Slack.MostUnstretched ? Flags.Stalling : 0) |
        (R[Reg.Safe] === 1 ? Flags.Safe : 0),
    ]) + ((crc32(seldom) | 0) === known ? "" : seldom)
  );
}

let keeper: NodeJS.Timeout | 0;

/** Sets the mode, and renews its lease for a time that no register can prolong. */
function hold(): void {
  var until = getTime() + (request[1] ? Lease.KeptSeconds : 0);
  R.set([0, request[1] & Lease.ModeMask], Reg.Lease);
  if (keeper) clearInterval(keeper);
  keeper = setInterval(() => {
    if (getTime() < until) R[Reg.Lease] = 0;
    else {
      clearInterval(keeper as NodeJS.Timeout);
      keeper = 0;
    }
  }, Lease.RenewalTicks * period);
}

/** Where the arguments after a lease begin. */
function afterLease(): number {
  return 3 + (request[1] >>> Lease.CountShift);
}

function lease(): void {
  hold();
  R[Reg.Slow] = (request[1] >> Lease.ModeBits) & Lease.SlowMask;
  if (APP.on) R[appWord + AppAt.HostInput] = request[2];
  for (var i = 0; i < 2 * ports; i++) damage[i] = 3 + i < afterLease() ? request[3 + i] : 0;
}

/** The noise is xorshift32, as over the console, and spares the tallies. */
function write(): void {
  for (var at = afterLease(); at < end(); at += Edit.Words) {
    var word = request[at];
    var bits = request[at + 2];
    if (word === Edit.Scramble) {
      for (word = request[at + 1] & 255; word < R.length; R[word++] = bits ^= bits << 5) {
        bits ^= bits << 13;
        bits ^= bits >>> 17;
      }
      R.fill(0, Reg.Ports + Row.Rejected * ports, Reg.Ports + Row.Mine * ports);
    } else if (word >>> 0 < R.length) R[word] = (R[word] & request[at + 1]) ^ bits;
  }
  R[Reg.Step] = 0;
  lease();
  (control.f as () => void)();
}

export function offerAgent(): void {
  operations[Ask.Status] = () => status(request[1]);
  operations[Ask.Tallies] = () => bytesAt(Reg.Ports + Row.Rejected * ports, 8 * ports);
  operations[Ask.App] = APP.on ? describeApp : () => " ";
  if (APP.on) operations[Ask.AppStatus] = appStatus;
  operations[Ask.Kernel] = () => {
    for (var answers: number[] = [], at = 1; at < end(); ) {
      var head = request[at++];
      answers.push(
        (control.k as Activate)(
          request[at++],
          // One word more, since Espruino takes a length of 0 to mean the rest of the buffer.
          request.subarray(at, (at += head & Case.CountMask) + 1),
          (head >> Case.LiveShift) & ((1 << (head & Case.CountMask)) - 1),
          (head >> Case.CoinShift) & 1,
        ),
      );
    }
    return textOf(answers);
  };
  if (HOOKS) {
    operations[Ask.Lease] = () => {
      lease();
      return status();
    };
    operations[Ask.Write] = () => {
      // The bytes that brought this packet may also have begun an activation, which must end first.
      setTimeout(write, 0);
      return " ";
    };
    operations[Ask.Step] = () => {
      lease();
      R[Reg.Step] = request[afterLease()];
      return status();
    };
    operations[Ask.Record] = () => {
      lease();
      if (R[Reg.Steps] >>> 0 >= request[afterLease()]) R[Reg.Head] = R[Reg.Tail] = 0;
      return status();
    };
    operations[Ask.Records] = () =>
      textOf([salt, R[Reg.Head], now()]) + E.toString(recordsFrom(request[1], request[2]));
    operations[Ask.Noise] = () => {
      uarts.forEach((uart) => {
        uart.write(new Uint8Array(request.buffer, 8, request[1] & 63 || 1));
      });
      return " ";
    };
    operations[Ask.Restart] = () => {
      if ((request[1] ^ salt) >> Lease.ModeBits) hold();
      else load();
      return textOf([salt]);
    };
  }
}
