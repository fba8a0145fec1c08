/** What an app may ask of the network. These run only on a board, from `setup` and the functions after it. */

// The firmware makes these, in a build that mentions them.
declare const SN_MAIL: { readonly id: number; post(to: number, message: unknown): boolean };
declare const SN_SETTING: { read(): unknown; write(value: unknown): boolean };

/** Two addresses that no board has. */
enum Address {
  Leader = -1,
  All = -2,
}

/** This board's id, a positive whole number that comes from its chip's serial. */
export function boardId(): number {
  return SN_MAIL.id;
}

/** Sends JSON to the leader. Gives false if the board's queue is full. */
export function send(message: unknown): boolean {
  return SN_MAIL.post(Address.Leader, message);
}

/** Sends it to every board, this one too. */
export function broadcast(message: unknown): boolean {
  return SN_MAIL.post(Address.All, message);
}

export function sendTo(id: number, message: unknown): boolean {
  return SN_MAIL.post(id, message);
}

/** The network's setting as this board knows it, or undefined if there is none. */
export function getSetting(): unknown {
  return SN_SETTING.read();
}

/** Gives false if the board could not store it. */
export function setSetting(value: unknown): boolean {
  return SN_SETTING.write(value);
}
