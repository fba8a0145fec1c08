/** Connects the devices to the link and the kernel, where those run as JavaScript. */
import { Frame } from "../format/frame.ts";
import { Size } from "../format/registers.ts";
import { period, uarts } from "./board.ts";
import { control } from "./control.ts";
import { activate } from "./kernel.ts";
import { bytesAt } from "./memory.ts";
import { noteFault } from "./node.ts";
import { frames, receive } from "./receiver.ts";
import { frameWord } from "./rows.ts";
import { tick } from "./tick.ts";

uarts.forEach((uart, port) => {
  var start = frameWord + (Size.FrameWords + APP.viewWords) + port * APP.bufferWords;
  if (!APP.pieces) frames[port] = bytesAt(start, Frame.Bytes + 4 * APP.viewWords);
  uart.on("data", receive.bind(0, port, bytesAt(start, 4 * APP.bufferWords)));
});
setInterval(tick, period);
control.k = activate;
if (HOOKS) control.f = noteFault;
