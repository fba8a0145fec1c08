import { Format } from "../../format/registers.ts";
import { Operation } from "../../format/relay.ts";
import { globals, period, ports } from "../board.ts";
import { operations } from "./mailbox.ts";

/** The answer is a JSON list, to which a later release may add. `SN_BUILD` is the loader's checksum of the program. */
export function offerDescription(): void {
  operations[Operation.Describe] = (port) =>
    JSON.stringify([
      process.env.BOARD,
      process.env.VERSION,
      getSerial(),
      port,
      Format.Version,
      ports,
      +HOOKS,
      +NATIVE,
      period,
      globals.SN_BUILD,
    ]);
}
