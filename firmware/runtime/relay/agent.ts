/** The operations by which the host watches and tests the election over the links. */
export function offerAgent(): void {}
