/** Sends packets on their way, delivers those that are for this board, and passes replies to the host. */
import { MailOperation, Note } from "../../format/mail.ts";
import { Kind, Relay, Route } from "../../format/relay.ts";
import { uarts } from "../board.ts";
import { packet, packetBytes, seal } from "./hop.ts";
import { answerPacket, operations } from "./mailbox.ts";
import { takePiece } from "./update.ts";

enum Host {
  MostOwed = 16,
}

/** Replies that the host may still be waiting for. A print that nobody reads would hold the board up. */
let owed = 0;

function send(port: number): void {
  if (uarts[port]) uarts[port].write(packetBytes);
}

function tellHost(port: number): void {
  if (owed > 0) {
    owed--;
    print("^" + port + btoa(packetBytes));
  }
}

/** Acts on the packet in hand, which came by port `from`. `to` is what `hop` gave. */
export function post(from: number, to: number): void {
  var head = packet[0];
  var isPiece =
    (head & (Relay.Back | (Relay.KindMask << Relay.KindShift))) === Kind.Piece << Relay.KindShift;
  if (isPiece) takePiece(1 + ((head >> Relay.RouteWordsShift) & Relay.RouteWordsMask));
  if (to !== Route.End) send(to);
  else if (head & Relay.Back) tellHost(from);
  else if ((head & Note.HeadMask) === Note.Head) {
    // A neighbour's note gets no reply from a build that lacks its service.
    if (APP.messages || APP.setting)
      operations[MailOperation.HearMail + (head >>> Note.ServiceShift)]?.(from);
  } else {
    if (!isPiece) answerPacket(from, 1 + ((head >> Relay.RouteWordsShift) & Relay.RouteWordsMask));
    packet[0] |= Relay.Back;
    seal();
    if (from === Route.End) tellHost(from);
    else send(from);
  }
}

/** `SN.p`: the host sends a packet out of a port, or with Route.End to this board itself. */
export function postForHost(port: number, base64: string): void {
  if (owed < Host.MostOwed) owed++;
  packetBytes.set(atob(base64));
  post(Route.End, port);
}
