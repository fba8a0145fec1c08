/** The user asked to stop. The exit status is 130. */
export class Interrupted extends Error {
  override name = "Interrupted";
}

let controller: AbortController | undefined;

/** Aborts at the first Ctrl-C, so that the run can tidy up. A second one ends the process at once. */
export function interruption(): AbortSignal {
  if (controller) return controller.signal;
  const created = new AbortController();
  controller = created;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () =>
      created.signal.aborted ? process.exit(130) : created.abort(new Interrupted()),
    );
  }
  return created.signal;
}
