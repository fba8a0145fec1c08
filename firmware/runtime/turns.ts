/** The link's turns: a node acts only while it holds the turn on all its live ports. */
import { Frame } from "../format/frame.ts";
import { Mode, Reg, Row } from "../format/registers.ts";
import { readAppView, writeAppView } from "./app/waves.ts";
import { crc32, now, period, ports, uarts } from "./board.ts";
import { damage, sendDamaged } from "./damage.ts";
import { wellFormed } from "./kernel.ts";
import { bytesAt, frameWord, heard, mine, R, random, theirs, views, wordsAt } from "./memory.ts";
import { act, Hurry } from "./node.ts";
import { backlogged } from "./recorder.ts";

const outgoing = wordsAt(frameWord, 3 + APP.viewWords);
const body = bytesAt(frameWord, 8 + 4 * APP.viewWords);
const frame = bytesAt(frameWord, Frame.Bytes + 4 * APP.viewWords);

/** Hands over the turn on each of a mask's ports, with the node's present state. */
export function send(portMask: number): void {
  var pointer = R[Reg.Node] >>> 24;
  var view = (R[Reg.Node] & 0xffffff) | (R[Reg.Steps] << 24);
  R[Reg.Waiting] |= portMask;
  for (var port = 0; port < ports; port++) {
    if ((portMask >> port) & 1) {
      outgoing[0] =
        (heard[port] ? Frame.HearsYou | Frame.Sync : Frame.Sync) |
        ((mine[port] = ((theirs[port] + 1) % Frame.Turns) & 127) << 8) |
        (R[Reg.Tag] << 16);
      outgoing[1] = pointer ? view + (pointer === port + 1 ? 2 : 4) : view;
      if (APP.on) writeAppView(outgoing, port);
      outgoing[2 + APP.viewWords] = crc32(body);
      if (HOOKS && damage[port] | damage[ports + port]) {
        sendDamaged(port, frame, damage[port], damage[ports + port]);
      } else uarts[port].write(frame);
    }
  }
}

function pass(): void {
  send(R[Reg.Live]);
  changeInterval(timer, period * (1 + random() / 65536) * (1 + ((R[Reg.Slack] >> 6) & 3)));
}

/** One timer ends both waits: for turns that do not come, and the pause before a paced activation. */
const timer = setInterval(() => {
  if (R[Reg.Listen] || (HOOKS && R[Reg.Mode] & Mode.Frozen)) return;
  if (R[Reg.Waiting] & R[Reg.Live]) {
    R[Reg.Node] = wellFormed(R[Reg.Node]);
    R[Reg.Random] ^= E.hwRand();
    // So many timeouts with no activation mean that T is too short here. Stretch it for a while.
    if (!(++R[Reg.Stalls] & 15)) R[Reg.Slack] = R[Reg.Slack] > 63 ? 188 : 124;
  } else act();
  pass();
}, period);

/** The node has just come to hold all its turns. */
export function ready(): void {
  if (R[Reg.Listen] || (HOOKS && R[Reg.Mode] && backlogged())) return;
  if (HOOKS && R[Reg.Slow]) changeInterval(timer, R[Reg.Slow] & 1023);
  else if (R[Reg.Hurry]) {
    act();
    pass();
  } else changeInterval(timer, period * (APP.on ? 0.2 : 0.6));
}

/** Makes a mask's ports live if they were not, and the reverse. */
export function rewire(portMask: number): void {
  R[Reg.Live] ^= portMask;
  R[Reg.RewiredAt] = now();
  R[Reg.Hurry] = Hurry.Beats;
  if (HOOKS) R[Reg.Info] |= portMask << 8;
}

/** Takes the frame at register `word`, whose CRC is right. */
export function accept(port: number, word: number): void {
  var head = R[word];
  var bit = 1 << port;
  if (head >>> 16 === R[Reg.Tag] || head >>> 16 === R[Reg.OldTag])
    R[Reg.Ports + Row.Echoes * ports + port]++;
  else if ((R[word + 1] & 255) < 234 && !(HOOKS && R[Reg.Mode] & Mode.Frozen)) {
    heard[port] = Frame.DeadTicks + 1;
    views[port] = R[word + 1];
    if (APP.on) readAppView(word, port);
    if (((head >> 15) ^ (R[Reg.Live] >> port)) & 1) rewire(bit);
    if ((theirs[port] = (head >> 8) & 127) !== (mine[port] + 1) % Frame.Turns)
      R[Reg.Waiting] |= bit;
    else if (R[Reg.Waiting] & bit && !((R[Reg.Waiting] ^= bit) & R[Reg.Live]) && R[Reg.Live] & bit)
      ready();
  }
}
