import { crc32 } from "node:zlib";
import { Kind, Relay, Request } from "../../firmware/format/relay.ts";
import { RigError } from "../../src/errors.ts";
import { sleep } from "../clock.ts";
import { SilenceError } from "../console/connection.ts";
import type { Cable } from "./cable.ts";
import { dataBytes, type Packet, type Ports } from "./packet.ts";
import type { Way } from "./routes.ts";

const TRIES = 12;
const TAGS = 2 ** (32 - Relay.TagShift);
/** How often a request is begun again after the board has lost it. */
const FRESH_STARTS = 3;
const TIMES_KEPT = 8;

/** No packet gets to the board and back. That says nothing of the board itself. */
export class UnreachableError extends SilenceError {}

export interface Answer {
  /** Padded with zeros to whole words. */
  readonly bytes: Buffer;
  /** When its first part came, by which time the board had made all of it. */
  readonly at: number;
}

function requireRoute(way: Way): Ports {
  const route = way.route();
  if (route) return route;
  throw new UnreachableError("every route to it leads through a board that is down");
}

/** Sends a packet until it is answered, each time by the best route. */
export async function deliver(
  cable: Cable,
  way: Way,
  packetFor: (route: Ports) => Omit<Packet, "route">,
  tries: number = TRIES,
): Promise<Packet> {
  for (let attempt = 0; attempt < tries; attempt++) {
    const route = requireRoute(way);
    const reply = await cable.send({ ...packetFor(route), route });
    way.note(route, reply !== undefined);
    if (reply) return reply;
  }
  throw new UnreachableError(`none of ${tries} packets to it was answered`);
}

function requestBytes(operation: number, words: readonly number[]): Buffer {
  const request = Int32Array.of(
    operation | ((words.length + 2) << Request.LengthShift),
    ...words,
    0,
  );
  const bytes = Buffer.from(request.buffer);
  request[words.length + 1] = crc32(bytes.subarray(0, -4));
  return bytes;
}

/** Calls one board's operations. The board carries out each call at most once, unless it restarts meanwhile. */
export class Mailbox {
  private tag = 0;
  private opened = false;
  private readonly times: number[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly cable: Cable,
    readonly way: Way,
  ) {}

  /** The longest that one of the latest calls took, with its packets' waits for their turns. */
  get roundTripMs(): number {
    return Math.max(0, ...this.times);
  }

  /**
   * Gives the answer, padded with zeros to whole words.
   *
   * @param tries how often each packet is sent before the board counts as unreachable
   */
  async call(
    operation: number,
    words: readonly number[] = [],
    tries: number = TRIES,
  ): Promise<Buffer> {
    return (await this.ask(operation, words, tries)).bytes;
  }

  /** As `call`, with the time of the answer. */
  ask(operation: number, words: readonly number[] = [], tries: number = TRIES): Promise<Answer> {
    return this.inTurn(async () => {
      const began = this.cable.clock.now();
      // The board may still hold an earlier run's answer under our first tag. This empty request replaces it.
      if (!this.opened) await this.attempt(Buffer.alloc(4), tries);
      this.opened = true;
      for (let start = 0; start < FRESH_STARTS; start++) {
        const answer = await this.attempt(requestBytes(operation, words), tries);
        if (!answer) continue;
        if (this.times.push(this.cable.clock.now() - began) > TIMES_KEPT) this.times.shift();
        return answer;
      }
      throw new RigError(`its build does not answer operation ${operation}`);
    });
  }

  /**
   * For a board that boots: sends a request of one word every so often, without waiting for each reply.
   * Gives the start of the first answer, or nothing if none comes in `ms`.
   */
  knock(operation: number, word: number, everyMs: number, ms: number): Promise<Buffer | undefined> {
    return this.inTurn(async () => {
      const { cable } = this;
      const route = requireRoute(this.way);
      const data = requestBytes(operation, [word]);
      const packet = { route, kind: Kind.Send, offset: 0, tag: this.nextTag(), data };
      for (const deadline = cable.clock.now() + ms; cable.clock.now() < deadline; ) {
        const reply = await cable.send(packet, everyMs);
        if (reply?.kind === Kind.Answer && reply.offset > 0) return reply.data;
      }
      return undefined;
    });
  }

  /** Waits out the packets of a `knock`, since one that came after a later request would replace it. */
  async hush(): Promise<void> {
    await sleep(this.cable.clock, this.cable.roundTripMs(this.way.route()?.length ?? 0));
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.queue.then(job);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private nextTag(): number {
    this.tag = (this.tag + 1) % TAGS;
    return this.tag;
  }

  /** Gives nothing if the board has lost the request or does not know it. */
  private async attempt(request: Buffer, tries: number): Promise<Answer | undefined> {
    const { cable, way } = this;
    const tag = this.nextTag();
    const exchange = (kind: Kind, at: number, data: Buffer): Promise<Packet> =>
      deliver(cable, way, () => ({ kind, offset: at / 4, tag, data }), tries);
    let reply: Packet | undefined;
    for (let at = 0; reply?.kind !== Kind.Answer; at += dataBytes(reply.route)) {
      if (at >= request.length) return undefined;
      reply = await exchange(Kind.Send, at, request.subarray(at));
    }
    const began = cable.clock.now();
    const answer = Buffer.alloc(4 * reply.offset);
    for (let at = reply.data.copy(answer); at < answer.length; at += reply.data.copy(answer, at)) {
      reply = await exchange(Kind.Fetch, at, Buffer.alloc(0));
      if (reply.kind === Kind.Answer) return undefined;
    }
    return answer.length > 0 ? { bytes: answer, at: began } : undefined;
  }
}
