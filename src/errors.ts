/** The user's command, file or argument is wrong. The command line exits with 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** A port, board or tool is missing or misbehaves. The command line exits with 3. */
export class RigError extends Error {
  override name = "RigError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
