/** The app's own `print` and `console`. This is bundled by itself, since it must run before the app's top level. */
import { LogSize } from "../../format/logs.ts";

export interface LogBuffer {
  /** The latest lines, each after its time and with its newline. */
  readonly lines: string[];
  /** How many there have been. */
  written: number;
  age(): number;
  print(...values: unknown[]): void;
}

declare let SN_LOG: LogBuffer;

const began = getTime();
let bytes = 0;

/** Printing never throws, whatever it is given. */
function show(value: unknown): string {
  try {
    return typeof value === "object" && !(value instanceof Error)
      ? JSON.stringify(value)
      : "" + value;
  } catch (_) {
    return "?";
  }
}

function keep(text: string): void {
  // A list makes plain bytes even of a string that Espruino holds as UTF-8.
  var line = E.toString([SN_LOG.age() + " ", text, "\n"] as never);
  SN_LOG.lines.push(line);
  SN_LOG.written++;
  for (bytes += line.length; bytes > LogSize.Bytes; )
    bytes -= (SN_LOG.lines.shift() as string).length;
}

SN_LOG = {
  lines: [],
  written: 0,
  age: () => Math.round((getTime() - began) * 1000),
  print: function (): void {
    // biome-ignore lint/complexity/noArguments: Espruino has no rest parameters.
    var text = ([] as unknown[]).map.call(arguments, show).join(" ");
    if (text.length > LogSize.CallCharacters) text = text.substr(0, LogSize.CallCharacters) + "...";
    text.split("\n").forEach(keep);
  },
};
