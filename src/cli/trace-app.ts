import type { Program } from "../apps/program.ts";
import { appOf } from "./command.ts";

/** Finds the app that a trace's header names. A trace may name a built-in app, but never a file to run. */
export function traceApp(options: {
  app?: string;
}): (name: string) => Promise<Program | undefined> {
  return async (name) => {
    const { builtInApps } = await import("../../firmware/build/app/load.ts");
    return appOf({ app: options.app ?? builtInApps().find((each) => each === name) });
  };
}
