/** All that the package exports. Each name here is promised to later releases. See docs/api.md. */
export { type Activation, activate } from "../src/protocol/api.ts";
export { FRESH, type Node, type State, type View, viewOf } from "../src/protocol/node.ts";
export { decodeByte, encodeByte } from "../src/protocol/state-byte.ts";
export { type SimOptions, type SimResult, simulate } from "../src/sim/api.ts";
export { loadScenarios, openRig, type Rig, type RigOptions, type RigState } from "./api.ts";
export type { ScenarioResult } from "./scenarios/run.ts";
export type { Scenario, Step } from "./scenarios/scenario.ts";
