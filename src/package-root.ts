import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder that holds `boards/` and `firmware/`, whether this runs from source or from `dist/`. */
export const PACKAGE_ROOT: string = dirname(
  createRequire(import.meta.url).resolve("slopenet/package.json"),
);
