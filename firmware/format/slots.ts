/**
 * The files that the loader, the firmware and the host share. The loader is never rewritten over the
 * links, so THESE ARE FROZEN. docs/updates.md has the whole picture.
 */

/** A slot's program and label have its suffix after these names. */
export enum Stored {
  Program = "slopenet.js",
  /** Says that the slot's program has been confirmed. */
  Label = "slopenet.ok",
  /** A label that holds for one start. */
  Trial = "slopenet.try",
  /** Chaskey's key, and then its first subkey. */
  Key = "slopenet.key",
  /** The record of an app's setting. */
  Setting = "slopenet.set",
}

export enum Slot {
  /** The one that a flash over USB fills. */
  First = "",
  Second = "2",
}

/** In JSON. The loader leaves the one that it chose in `SN_LABEL`, and a trial's timer in `SN_TRIAL`. */
export type Label = [slot: Slot, crc: number, periodMs: number, trialSeconds?: number];

export enum Trial {
  WatchdogSeconds = 8,
}
