import { tsImport } from "tsx/esm/api";

export default (await tsImport("./trial.ts", import.meta.url)).default;
