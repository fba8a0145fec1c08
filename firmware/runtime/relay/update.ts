/** Updates over the links. */

/** Hears each piece that passes or arrives. Its data begins at word `dataAt` of the packet in hand. */
export function takePiece(_dataAt: number): void {}

export function offerUpdates(): void {}
