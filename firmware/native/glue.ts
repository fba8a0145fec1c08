/**
 * Connects the devices to the machine code. Nearly all of a board's time goes on the few lines here
 * that run for each chunk, frame and tick, so every token in them counts.
 */
import { Action, Box, Entry, Exchange } from "../format/exchange.ts";
import { Reg } from "../format/registers.ts";
import { appStep, ownsLed } from "../runtime/app/waves.ts";
import { led, period, ports, replaceInterval, uarts } from "../runtime/board.ts";
import { control } from "../runtime/control.ts";
import { writeLate } from "../runtime/damage.ts";
import { bytesAt, exchangeWord, R, salt, wordsAt } from "../runtime/memory.ts";
import { post } from "../runtime/relay/post.ts";
import { absorbWith } from "../runtime/relay/tag.ts";

const X = wordsAt(exchangeWord, Exchange.Words);
const inbox = bytesAt(exchangeWord + Exchange.Inbox, Box.InBytes);
const due = bytesAt(exchangeWord + Exchange.Actions, Action.Count);

const enter = ((whole: EspruinoBytes, at: number) => {
  // The string is the buffer itself and no copy, so the code finds its data wherever Espruino moves the two.
  const codeAt = (offset: number): ReturnType<typeof E.nativeCall> =>
    E.nativeCall(at + offset + 1, "int(int,int,int,int)", E.toString(whole));
  whole.set(IMAGE.packed, at + IMAGE.packedAt);
  whole.set(atob(IMAGE.unpacker), at + IMAGE.unpackerAt);
  codeAt(IMAGE.unpackerAt)(IMAGE.unpackerAt, IMAGE.packedAt, IMAGE.unpacked);
  X.set([exchangeWord, R.length, ports, period, salt, APP.on ? +ownsLed : 0]);
  return codeAt(0);
})(new Uint8Array(R.buffer) as EspruinoBytes, 4 * (exchangeWord + Exchange.Words));

function run(entry: number, count: number): void {
  for (count = enter(entry, getTime() * 1000, count); count; ) actions[due[--count]]();
}

let timer = setInterval(run, period, Entry.Timer) as unknown as NodeJS.Timeout;
setInterval(run, period, Entry.Tick);

/** In the order of `Action`. */
const actions = [
  APP.on &&
    ((): void => {
      appStep(X[Exchange.Node], R[Reg.Live]);
      run(Entry.AppDone, 0);
    }),
  RELAY && ((): void => post(X[Exchange.From], X[Exchange.To])),
  (): unknown => (R[Reg.Random] ^= E.hwRand()),
  (): unknown => led && led.write(X[Exchange.Led]),
  (): unknown =>
    APP.on
      ? (timer = replaceInterval(timer, () => run(Entry.Timer, 0), X[Exchange.TimerMs]))
      : changeInterval(timer, X[Exchange.TimerMs]),
] as (() => unknown)[];

uarts.forEach((uart, port) => {
  var word = exchangeWord + Exchange.Outboxes + port * (Box.OutBytes / 4);
  var frame = bytesAt(word, APP.leastBytes);
  var gathered = "";
  var lastWanted = 0;
  const outbox = (): Uint8Array =>
    bytesAt(word, bytesAt(exchangeWord + Exchange.Lengths, ports)[port]);
  const handOver = (): void => {
    do {
      inbox.set(gathered);
      run(port, gathered.length);
    } while ((gathered = gathered[Box.InBytes] ? gathered.slice(Box.InBytes) : ""));
    lastWanted = X[Exchange.LastWanted];
  };
  actions.push(
    () => uart.write(APP.pieces ? outbox() : frame),
    (HOOKS && (() => writeLate(port, outbox()))) as () => void,
  );
  uart.on("data", (chunk) => (gathered += chunk)[lastWanted] && handOver());
});

if (RELAY) {
  absorbWith((work) => {
    X.set(work, Exchange.Inbox);
    enter(Entry.Absorb, 0, 0);
    work.set(wordsAt(exchangeWord + Exchange.Inbox, work.length));
    // The key follows from these words, and the host can read this buffer.
    inbox.fill(0);
  });
}

control.n = 1;
control.k = (node: number, views: Int32Array, live: number, coin: number): number => {
  X.set(views, Exchange.Inbox);
  return enter(Entry.Kernel + coin, 0, node, live);
};
if (HOOKS) control.f = (): void => run(Entry.Fault, 0);
