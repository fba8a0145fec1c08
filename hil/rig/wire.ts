/** One end of a wire: indices into the rig's boards and into that board's `profile.uarts`. */
export interface WireEnd {
  readonly board: number;
  readonly port: number;
}

/** TX to RX in both directions. */
export type Wire = readonly [WireEnd, WireEnd];
