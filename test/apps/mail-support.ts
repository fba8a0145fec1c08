import { loadApp } from "../../firmware/build/app/load.ts";
import { buildFirmware } from "../../firmware/build/build.ts";
import { profileFor } from "../../hil/rig/profile.ts";
import { settingsFor } from "../../hil/rig/rig.ts";
import { patch } from "../support/mutants.ts";
import { appFile } from "./support.ts";

/** Its output is what it has heard. It obeys ["up", x], ["all", x], ["to", id, x], ["set", x] and ["burst", n]. */
export const POSTMAN = `import { boardId, broadcast, getSetting, send, sendTo, setSetting } from "slopenet/app";
let heard: unknown[] = [];
let told = 0;
export default defineApp({
  wave: { up: () => 1, fold: (a, b) => a + b },
  onMessage(message: any, from) {
    if (from) heard.push([message, from === boardId() ? "me" : from]);
    else if (!Array.isArray(message)) heard.push(message);
    else if (message[0] === "up") send(message[1]);
    else if (message[0] === "all") broadcast(message[1]);
    else if (message[0] === "to") sendTo(message[1], message[2]);
    else if (message[0] === "set") heard.push(setSetting(message[1]));
    else if (message[0] === "burst") for (let i = 0; i < message[1]; i++) heard.push(send(i));
    if (heard.length > 12) heard.shift();
  },
  onSetting() { told++; },
  output: () => ({ heard, told, has: getSetting() !== undefined }),
});`;

let loaded: ReturnType<typeof loadApp> | undefined;
export const postman = () => (loaded ??= loadApp(appFile(POSTMAN)));

export const PICO = settingsFor(profileFor("PICO_R1_3"));

/** An app's firmware, with one of the services' files broken. */
export const broken = (app, file, from, to) =>
  buildFirmware({
    defaults: PICO,
    hooks: true,
    app,
    plugins: [patch(`services/${file}`, from, to)],
  });

export const heard = async (session, ms) =>
  (await session.watch(ms)).boards.map(({ output }) => output?.heard);
