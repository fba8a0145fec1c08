/** Modules that the build writes. */
declare module "slopenet:tables" {
  type Tables = import("../../src/tables/format.ts").Tables;
  export const edges: Tables["edges"];
  export const legal: Tables["legal"];
  export const pointers: Tables["pointers"];
  export const concerns: Tables["concerns"];
  export const faces: Tables["faces"];
  export const bitNumbers: Tables["bitNumbers"];
}

declare module "slopenet:defaults" {
  export function defaults(): import("../format/settings.ts").Settings;
}

declare module "slopenet:user-app" {
  const app: import("../../src/apps/app.ts").App;
  export default app;
  /** JSON in base64, for the host. */
  export function describeApp(): string;
}
