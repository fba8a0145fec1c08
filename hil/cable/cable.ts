import { Kind } from "../../firmware/format/relay.ts";
import { RigError } from "../../src/errors.ts";
import { postPacket } from "../agent/post.ts";
import { type Clock, sleep } from "../clock.ts";
import type { BoardConsole } from "../console/board-console.ts";
import { decodeReply, encodePacket, type Packet } from "./packet.ts";

/** Until one has been measured, the time for a packet to cross a wire and its reply to come back. */
const FIRST_HOP_MS = 60;
const LEAST_WAIT_MS = 60;
/** A reply is given this many times as long as it usually takes. */
const PATIENCE = 2.5;
const SMOOTHING = 1 / 16;
/** A packet and its reply keep a Pico busy for about 9 ms, and its turns must not wait. */
const LEAST_GAP_MS = 15;
/** Requests, unlike the pieces of an update, also go to boards that faults and tracing keep busy. */
const HOPS_A_GAP = 2;
/** Packets on their way through one port of the first board, and the wires of a route that allow one more. */
const WINDOW = 2;
const WIRES_A_PACKET = 2;

interface Awaited {
  readonly sent: Packet;
  readonly hurriedMs?: number;
  readonly settle: (reply: Packet | undefined) => void;
}

function answers(reply: Packet, sent: Packet): boolean {
  const fits =
    reply.kind === Kind.Answer
      ? sent.kind !== Kind.Piece
      : reply.kind === sent.kind && reply.offset === sent.offset;
  const isLost = reply.kind === Kind.Answer && reply.offset === 0;
  const isLate = reply.kind === Kind.Answer && sent.kind === Kind.Fetch && !isLost;
  return fits && !isLate && reply.tag === sent.tag && `${reply.route}` === `${sent.route}`;
}

/** The console of a board that passes the host's packets to its links. It paces them, so that turns come first. */
export class Cable {
  readonly clock: Clock;
  /** How many packets have been sent, and how many got no reply in time. */
  readonly tally = { sent: 0, lost: 0 };
  private readonly awaited = new Set<Awaited>();
  private readonly queue: Awaited[] = [];
  private hopMs = FIRST_HOP_MS;
  private pausing = false;

  constructor(readonly console: BoardConsole) {
    this.clock = console.clock;
    console.onPacket = (text) => {
      const reply = decodeReply(text);
      if (reply) [...this.awaited].find(({ sent }) => answers(reply, sent))?.settle(reply);
    };
  }

  /** How long a packet and its reply usually take over so many wires, once it is the packet's turn. */
  roundTripMs(wires: number): number {
    return this.hopMs * (wires + 1) + this.console.roundTripMs;
  }

  /**
   * Sends a packet once. Gives its reply, or nothing if none comes in time.
   *
   * @param hurriedMs a shorter wait, for a packet that is sent many times, and takes the reply to any of them
   */
  send(packet: Packet, hurriedMs?: number): Promise<Packet | undefined> {
    return new Promise((settle) => {
      this.queue.push({ sent: packet, hurriedMs, settle });
      this.next();
    });
  }

  private hasRoom({ route }: Packet): boolean {
    const ahead = [...this.awaited].filter(({ sent }) => sent.route[0] === route[0]);
    return ahead.length < WINDOW + route.length / WIRES_A_PACKET - 1;
  }

  /** The first in the queue for each port goes first, so a short route never starves behind long ones. */
  private next(): void {
    if (this.pausing) return;
    const index = this.queue.findIndex(
      ({ sent }, at) =>
        at === this.queue.findIndex((other) => other.sent.route[0] === sent.route[0]) &&
        this.hasRoom(sent),
    );
    if (index < 0) return;
    const [first] = this.queue.splice(index, 1);
    this.launch(first);
    this.pausing = true;
    // Slow boards, and those with an app, show themselves by the time that a hop takes.
    const hops = first.sent.kind === Kind.Piece ? 1 : HOPS_A_GAP;
    void sleep(this.clock, Math.max(LEAST_GAP_MS, Math.min(hops * this.hopMs, FIRST_HOP_MS))).then(
      () => {
        this.pausing = false;
        this.next();
      },
    );
  }

  private launch({ sent, hurriedMs, settle }: Awaited): void {
    const { clock } = this;
    const [began, wires] = [clock.now(), sent.route.length];
    const awaited: Awaited = {
      sent,
      settle: (reply) => {
        if (!this.awaited.delete(awaited)) return;
        cancel();
        const hopMs = (clock.now() - began - this.console.roundTripMs) / (wires + 1);
        if (hurriedMs === undefined) {
          if (reply) this.hopMs += SMOOTHING * (Math.max(0, hopMs) - this.hopMs);
          else this.tally.lost++;
        }
        settle(reply);
        this.next();
      },
    };
    const waitMs = hurriedMs ?? LEAST_WAIT_MS + PATIENCE * this.roundTripMs(wires);
    const cancel = clock.after(waitMs, () => awaited.settle(undefined));
    this.awaited.add(awaited);
    this.tally.sent++;
    // A port that will not open is one more way to lose a packet.
    postPacket(this.console, ...encodePacket(sent)).catch((error: unknown) => {
      if (!(error instanceof RigError)) throw error;
    });
  }
}
