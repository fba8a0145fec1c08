/** Hands the host what the app has printed. See format/logs.ts. */
import { LogAsk, LogSize } from "../../format/logs.ts";
import { salt } from "../memory.ts";
import { operations, request } from "../relay/mailbox.ts";

export function startLogs(): void {
  var released = 0;
  operations[LogAsk.Read] = () => {
    var oldest = SN_LOG.written - SN_LOG.lines.length;
    var next = Math.max(request[1], released);
    var dropped = Math.max(oldest - next, 0);
    var text = "";
    for (next += dropped; next < SN_LOG.written && text.length < LogSize.AnswerBytes; next++)
      text += SN_LOG.lines[next - oldest];
    return [salt, next, dropped, SN_LOG.age()].join(" ") + "\n" + text;
  };
  operations[LogAsk.Release] = () => {
    if (request[1] === salt) released = request[2];
    return " ";
  };
}
