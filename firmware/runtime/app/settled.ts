/** The evidence behind `settled`. src/apps/settled.ts is the reference. */
import { Field, Proof, StateAt } from "../../format/app-control.ts";
import { Word } from "../../format/fields.ts";
import { Reg } from "../../format/registers.ts";
import { ports } from "../board.ts";
import { R, salt } from "../memory.ts";
import { board, S, viewsAt } from "./calls.ts";

/** What this activation has found: Doubt if anything is amiss, and Reported if a child has reported a move. */
let found: number;
/** The parent's evidence, or Settled alone where there is none. */
let above: number;

function keep(proof: number): void {
  S[APP.proofAt] = proof & Proof.Doubt || !(above & Proof.Settled) ? proof & ~Proof.Settled : proof;
}

/** Comes before the wave's step. */
export function lookAround(node: number, live: number, children: number): void {
  var waking = board.isRoot && R[Reg.Grace] ? Proof.Waking : 0;
  var proof = (S[APP.proofAt] & ~Proof.Waking) | waking;
  var parent = board.parentPort;
  var place = (live & ((1 << ports) - 1)) | (children << 8) | (board.depth << 16);
  var isAdrift = waking || node & Word.Closed || (!board.isRoot && parent < 0);
  var oldParent = ((S[StateAt.Control] >> Field.ParentShift) & Field.ParentMask) - 1;
  if (isAdrift || place !== S[APP.placeAt] || parent !== oldParent) proof |= Proof.Moved;
  S[APP.placeAt] = place;
  found = proof & Proof.Moved ? Proof.Doubt | Proof.Reported : 0;
  above = Proof.Settled;
  for (var seen: number, port = 0; port < ports; port++) {
    if ((live >> port) & 1) {
      seen = S[viewsAt + (port + 1) * APP.viewWords - 1];
      if ((seen ^ proof) >> Proof.EpochShift) found |= Proof.Doubt;
      if ((children >> port) & 1) found |= seen & (Proof.Doubt | Proof.Reported);
      if (port === parent) above = seen;
    }
  }
  keep(proof | (found & Proof.Doubt));
}

/** The parent's epoch and verdict come down with its result. */
export function takeVerdict(): void {
  keep((above & ~Proof.Flags) | (S[APP.proofAt] & Proof.Flags) | Proof.Settled);
}

/** Goes with the board's share. At a root it is the verdict. */
export function giveEvidence(): void {
  var proof =
    (S[APP.proofAt] & (~Proof.Flags | Proof.Settled | Proof.Waking)) | found | +board.isRoot;
  if (board.isRoot && found & Proof.Reported)
    proof ^= ((R[Reg.Random] ^ salt) | 1) << Proof.EpochShift;
  keep(proof);
}
