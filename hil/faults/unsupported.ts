/** This rig cannot do that fault, so a scenario that needs it is skipped. */
export class Unsupported extends Error {
  override name = "Unsupported";
}
