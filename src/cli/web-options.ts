/** The options that bring up a page. This file loads none of a page's code. */
import { resolve } from "node:path";
import { Option } from "commander";
import { InputError } from "../errors.ts";
import { wholeNumber } from "./command.ts";

export interface WebOptions {
  readonly web?: boolean;
  readonly port?: number;
}

export function webOption(): Option {
  return new Option("--web", "serve a live page on this computer, where a click injects a fault");
}

export function portOption(): Option {
  return new Option("--port <n>", "the page's port; implies --web (default: any free one)")
    .argParser(wholeNumber(0, 65535))
    .implies({ web: true });
}

export function htmlOption(more = ""): Option {
  return new Option("--html <file>", `write a replay page, as one self-contained file${more}`);
}

/** Refuses outputs that would overwrite the input or each other. */
export function requireDistinct(...files: (string | undefined)[]): void {
  const given = files.filter((file) => file !== undefined);
  const twice = given.find((file, at) =>
    given.slice(0, at).some((other) => resolve(other) === resolve(file)),
  );
  if (twice !== undefined)
    throw new InputError(`"${twice}" is named twice. Give each output a file of its own.`);
}
