/** Starts what an app uses beside waves. The host asks for their operations on the console as it does over the links. */
import { Request } from "../../format/relay.ts";
import { control } from "../control.ts";
import { type Handler, operations, request } from "../relay/mailbox.ts";
import { reply } from "../reply.ts";
import { startLogs } from "./logs.ts";
import { startMessages } from "./messages.ts";
import { startSetting } from "./setting.ts";

export function startServices(): void {
  control.x = (tag: string, words: number[]): void => {
    request.set(words);
    reply(tag, btoa((operations[words[0] & Request.OperationMask] as Handler)(0)));
  };
  if (APP.logs) startLogs();
  if (APP.messages) startMessages();
  if (APP.setting) startSetting();
}
