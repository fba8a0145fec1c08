/** The control channel: functions that the host calls on the console. A board prints only when asked. */
import { describeApp } from "slopenet:user-app";
import { AppAt } from "../format/app-control.ts";
import { Format, Reg } from "../format/registers.ts";
import { appStatus, appWord } from "./app/calls.ts";
import { now, ports } from "./board.ts";
import { damage } from "./damage.ts";
import { bytesAt, R } from "./memory.ts";
import { drain } from "./recorder.ts";
import { reply } from "./reply.ts";

/** Each start-up file adds `k`, the kernel, which changes no register, and with hooks `f`, for `noteFault`. */
export const control: Record<string, unknown> = {
  /** The version. */
  v: [Format.Version, ports, HOOKS],
  /** Says that this build runs on every Espruino that slopenet accepts. One without it needs 2v25. */
  o: 1,
  /** Reads registers. */
  r: (tag: string, word: number, count: number): void => {
    R[Reg.Now] = now();
    reply(tag, btoa(bytesAt(word, count * 4)));
  },
};

if (APP.on) {
  control.A = describeApp;
  control.a = (tag: string): void => reply(tag, appStatus());
  if (HOOKS) {
    control.i = (input: number): void => {
      R[appWord + AppAt.HostInput] = input;
    };
  }
}

if (HOOKS) {
  /** Renews the lease. */
  control.l = (mode: number, slowMs: number, wires: number[]): void => {
    R.set([0, mode, slowMs], Reg.Lease);
    damage.set(wires);
  };
  control.d = drain;
  /** The host writes faults straight into the register file. */
  control.R = R;
}
