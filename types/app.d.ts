/** The types of `slopenet/app`: its own API, and Espruino's globals. */
/// <reference path="./espruino.d.ts" />
/// <reference path="./globals.d.ts" />
/// <reference path="./pins.d.ts" />

export * from "../dist/src/apps/app.js";
