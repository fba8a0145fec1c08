/** `slopenet sim --app`. */
import { InvalidArgumentError, Option } from "commander";
import type { AppOutcome, SimulatedApp } from "../apps/simulated.ts";
import { InputError } from "../errors.ts";
import type { NamedNode, Result } from "../sim/result.ts";
import { counted, printable } from "../text.ts";
import { appOf } from "./command.ts";

const OUTPUTS_SHOWN = 20;

export interface SimAppOptions {
  readonly app?: string;
  readonly input?: ReadonlyMap<string, number>;
  readonly seed: string;
  readonly start: string;
}

export function inputOption(reader = "app"): Option {
  return new Option(
    "--input <node=value>",
    `one node's input to the ${reader}; may be repeated`,
  ).argParser((text: string, inputs: Map<string, number> = new Map()) => {
    const [, name, value] = /^(.+)=(-?\d+)$/s.exec(text) ?? [];
    if (name && Number(value) === (Number(value) | 0)) return inputs.set(name, Number(value));
    throw new InvalidArgumentError("Give a node and a 32-bit whole number, such as 3=21.");
  });
}

export async function simulatedApp(options: SimAppOptions): Promise<SimulatedApp | undefined> {
  const { seed, start, input: inputs = new Map() } = options;
  const program = await appOf(options);
  if (!program && inputs.size > 0) throw new InputError("--input needs --app.");
  const { SimulatedApp } = await import("../apps/simulated.ts");
  return program && new SimulatedApp(program, { seed, inputs, corrupt: start === "random" });
}

/** Lets the outputs settle, and adds them to a run's result. */
export function withOutputs(
  app: SimulatedApp,
  result: Result,
): { result: Result & { appRounds: number }; lines: string[] } {
  const appRounds = result.stable ? app.settle() : 0;
  const final = Array.from(result.final, (node, v): NamedNode & AppOutcome => ({
    ...node,
    ...app.outcome(v),
  }));
  const texts = final.map(({ output }) => JSON.stringify(output));
  const outputs = texts.every((text) => text === texts[0])
    ? [`  every node: ${texts[0]}`]
    : final.slice(0, OUTPUTS_SHOWN).map(({ name }, v) => `  ${name}: ${texts[v]}`);
  const failed = final.find(({ error }) => error);
  const lines = [
    "",
    result.stable ? `Outputs, ${counted(appRounds, "round")} later:` : "Outputs so far:",
    ...outputs,
    ...(outputs.length === OUTPUTS_SHOWN ? ["  --json lists them all."] : []),
    ...(failed ? [`Node ${failed.name}: the app threw at ${failed.error}`] : []),
  ];
  return { result: { ...result, appRounds, final }, lines: lines.map(printable) };
}
