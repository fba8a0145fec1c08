/** The link's turns: a node acts only while it holds the turn on all its live ports. */
import { StateByte, Word } from "../format/fields.ts";
import { Frame } from "../format/frame.ts";
import { Info, Mode, Reg, Row } from "../format/registers.ts";
import { Hurry, Limit, Pace, Rest, Slack } from "../format/timing.ts";
import { sendSummary } from "./app/packets.ts";
import { readAppView, writeAppView } from "./app/waves.ts";
import { crc32, now, period, ports, replaceInterval, uarts } from "./board.ts";
import { damage, sendDamaged } from "./damage.ts";
import { wellFormed } from "./kernel.ts";
import { bytesAt, R, random, wordsAt } from "./memory.ts";
import { act } from "./node.ts";
import { backlogged } from "./recorder.ts";
import { frameWord, heard, mine, theirs, views } from "./rows.ts";

const outgoing = wordsAt(frameWord, Frame.BodyWords + 1 + APP.viewWords);
const body = bytesAt(frameWord, 4 * Frame.BodyWords + 4 * APP.viewWords);
const frame = bytesAt(frameWord, Frame.Bytes + 4 * APP.viewWords);

/** Hands over the turn on each of a mask's ports, with the node's present state. With `again`, a live port's turn stays where it is. */
export function send(portMask: number, again?: number): void {
  var pointer = R[Reg.Node] >>> Word.PointerShift;
  var view = (R[Reg.Node] & Word.HeightAndState) | (R[Reg.Steps] << Word.StampShift);
  if (NATIVE && again) R[Reg.Waiting] |= ~R[Reg.Live];
  else R[Reg.Waiting] |= portMask;
  for (var port = 0; port < ports; port++) {
    if ((portMask >> port) & 1) {
      outgoing[0] =
        (heard[port] ? Frame.HearsYou | Frame.Sync : Frame.Sync) |
        ((mine[port] =
          (NATIVE && again && (R[Reg.Live] >> port) & 1
            ? mine[port]
            : (theirs[port] + 1) % Frame.Turns) & Frame.TurnMask) <<
          Frame.TurnShift) |
        (R[Reg.Tag] << Frame.TagShift);
      outgoing[1] = pointer
        ? view + (pointer === port + 1 ? StateByte.PointsAtMe : StateByte.PointsElsewhere)
        : view;
      if (APP.on) writeAppView(outgoing, port);
      outgoing[Frame.BodyWords + APP.viewWords] = crc32(body);
      if (APP.pieces) sendSummary(port);
      else if (HOOKS && damage[port] | damage[ports + port]) sendDamaged(port, frame);
      else uarts[port].write(frame);
    }
  }
}

export const restPeriod: number = NATIVE && !APP.on ? Math.max(period, Rest.LeastPeriodMs) : 0;

/** Hands over every turn, and sets the timer to a random 1 to 2 T, or longer while it is stretched. */
export function pass(): void {
  if (NATIVE && APP.on && isLeavingForApp()) return;
  send(R[Reg.Live]);
  // Even a board in a hurry must outwait a neighbour's rest, or it might never hold all its turns.
  const least =
    NATIVE && !APP.on ? (R[Reg.Hurry] ? Math.max(period, Rest.HurriedMs) : restPeriod) : period;
  const ms =
    (least + ((least * random()) >> 16)) *
    (1 + ((R[Reg.Slack] >> Slack.StretchShift) & Slack.StretchMask));
  if (APP.on && !NATIVE) timer = replaceInterval(timer, endWait, ms);
  else changeInterval(timer, ms);
}

/** One timer ends both waits: for turns that do not come, and the pause before a paced activation. */
export function endWait(): void {
  if (R[Reg.Listen] || (HOOKS && R[Reg.Mode] & Mode.Frozen)) return;
  if (R[Reg.Waiting] & R[Reg.Live]) {
    R[Reg.Node] = wellFormed(R[Reg.Node]);
    R[Reg.Random] ^= E.hwRand();
    // So many timeouts with no activation mean that T is too short here. Stretch it for a while.
    const stalls = ++R[Reg.Stalls] & Slack.StallsMask;
    if (!stalls)
      R[Reg.Slack] = R[Reg.Slack] > Slack.MostUnstretched ? Slack.Threefold : Slack.Twofold;
  } else act();
  pass();
}

export let timer: NodeJS.Timeout = setInterval(endWait, period);

/** A turn has just come, or a port has gone. If the node holds all its turns, it acts now or after a pause. */
export function ready(): void {
  const lacksTurns = !R[Reg.Live] || R[Reg.Waiting] & R[Reg.Live];
  if (lacksTurns || R[Reg.Listen] || (HOOKS && R[Reg.Mode] && backlogged())) return;
  if (HOOKS && R[Reg.Slow]) changeInterval(timer, R[Reg.Slow] & Limit.DelayMs);
  else if (R[Reg.Hurry]) {
    act();
    pass();
  } else {
    const pause = (NATIVE && !APP.on ? restPeriod : period) * (APP.on ? Pace.WithApp : Pace.Alone);
    changeInterval(timer, pause / Pace.Whole);
  }
}

/** Makes a mask's ports live if they were not, and the reverse. */
export function rewire(portMask: number): void {
  R[Reg.Live] ^= portMask;
  R[Reg.RewiredAt] = now();
  R[Reg.Hurry] = Hurry.SlowTicks;
  if (HOOKS) R[Reg.Info] |= portMask << Info.PortsShift;
}

/**
 * Takes the frame at register `word`, whose CRC is right.
 *
 * @returns whether it brought the last turn that the node was waiting for
 */
export function accept(port: number, word: number): unknown {
  var head = R[word];
  var bit = 1 << port;
  const isEcho =
    head >>> Frame.TagShift === R[Reg.Tag] || head >>> Frame.TagShift === R[Reg.OldTag];
  if (isEcho) R[Reg.Ports + Row.Echoes * ports + port]++;
  else if (
    (R[word + 1] & StateByte.Mask) < StateByte.Count &&
    !(HOOKS && R[Reg.Mode] & Mode.Frozen)
  ) {
    // News would otherwise wait out a long rest at every hop, and lost frames be repeated too late.
    const endsRest =
      NATIVE &&
      restPeriod > period &&
      ((views[port] ^ R[word + 1]) & Word.Height ||
        heard[port] <= Frame.DeadTicks - Rest.MostSilentTicks);
    if (endsRest) R[Reg.Hurry] = Hurry.SlowTicks;
    heard[port] = Frame.DeadTicks + 1;
    views[port] = R[word + 1];
    if (APP.on) readAppView(word, port);
    // A port is live only if it is heard both ways, or a one-way wire would leave an end waiting for ever.
    const cameOrWent = ((head >> Frame.HearsYouShift) ^ (R[Reg.Live] >> port)) & 1;
    if (cameOrWent) rewire(bit);
    const counter = (theirs[port] = (head >> Frame.TurnShift) & Frame.TurnMask);
    if (counter !== (mine[port] + 1) % Frame.Turns) R[Reg.Waiting] |= bit;
    else if (R[Reg.Waiting] & bit) {
      const stillWaiting = (R[Reg.Waiting] ^= bit);
      const holdsAllTurns = !(stillWaiting & R[Reg.Live]);
      return holdsAllTurns && R[Reg.Live] & bit;
    }
  }
}
