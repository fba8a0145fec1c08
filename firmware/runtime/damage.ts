/** Hook: wire faults, made at the sending end so that they work over copper too. */
import { Packet } from "../format/packets.ts";
import { DamageField, Reg, Row } from "../format/registers.ts";
import { Limit } from "../format/timing.ts";
import { ports, uarts } from "./board.ts";
import { random, wordsAt } from "./memory.ts";

enum Noise {
  MostBytes = 16,
}

/** Row.Damage, then Row.DelayMs. */
export const damage = (
  HOOKS ? wordsAt(Reg.Ports + Row.Damage * ports, 2 * ports) : 0
) as Int32Array;

/** Scratch: noise, a frame and its duplicate. */
const burst = (HOOKS ? new Uint8Array(Noise.MostBytes + 2 * Packet.MostBytes) : 0) as Uint8Array;

function happens(port: number, field: DamageField): boolean {
  return random() % 100 < ((damage[port] >> field) & DamageField.Mask);
}

/** Writes after the port's delay, if it has one. */
export function writeLate(port: number, bytes: Uint8Array): void {
  if (damage[ports + port]) {
    const copy = new Uint8Array(bytes);
    // Sent after its wire was healed, a held frame would follow newer ones and bring the fault back.
    const write = (): unknown => damage[ports + port] && uarts[port].write(copy);
    // The cap bounds the frames in flight, whatever the register holds.
    setTimeout(write, damage[ports + port] & Limit.DelayMs);
  } else uarts[port].write(bytes);
}

export function sendDamaged(port: number, frame: Uint8Array): void {
  if (happens(port, DamageField.Loss)) return;
  var start = happens(port, DamageField.Noise) ? 1 + (random() & (Noise.MostBytes - 1)) : 0;
  var end = start + frame.length;
  for (var at = 0; at < start; at++) burst[at] = random();
  burst.set(frame, start);
  if (happens(port, DamageField.BitFlip)) {
    at = random() % (8 * frame.length);
    burst[start + (at >> 3)] ^= 1 << (at & 7);
  }
  if (happens(port, DamageField.Duplicate)) {
    burst.set(burst.subarray(start, end), end);
    end += frame.length;
  }
  writeLate(port, burst.subarray(0, end));
}
