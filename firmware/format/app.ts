/** How an app's state and views lie in registers, records and frames. */
import type { Service, Shape } from "../../src/apps/program.ts";
import type { AppState, AppView, Evidence, Words } from "../../src/apps/state.ts";
import { Control, Field, Proof } from "./app-control.ts";
import { Frame } from "./frame.ts";
import { Assembly, Packet } from "./packets.ts";
import { Size } from "./registers.ts";

/** Sizes, in words. A board reports them, so the host can read its records without the app's file. */
export interface AppSizes {
  readonly down: number;
  readonly up: number;
  readonly state: number;
  readonly inherits: boolean;
  readonly uses?: readonly string[];
}

/**
 * A state is: control, input, down, up, result, two banks, kept, and what is handed to each port.
 * A view is: control, down, up or result, and the two banks. A frame carries it before its CRC.
 * With `settled`, a word of evidence follows the banks in both, and the board's place follows kept.
 */
export function appLayout({ down, up, state, inherits, uses }: AppSizes) {
  const proof = uses?.includes("settled") ? 1 : 0;
  const banksAt = 2 + down + 2 * up;
  const viewWords = 1 + down + up + 2 * state + proof;
  return {
    upAt: 2 + down,
    resultAt: 2 + down + up,
    banksAt,
    proofAt: banksAt + 2 * state,
    keptAt: banksAt + 2 * state + proof,
    placeAt: banksAt + 3 * state + proof,
    handedAt: banksAt + 3 * state + 2 * proof,
    handedWords: inherits ? down : 0,
    viewWords,
  };
}

/** How frames with a view of this size cross a wire: whole, or as the packets of packets.ts. */
export function linkLayout(viewWords: number) {
  const frameBytes = Frame.Bytes + 4 * viewWords;
  const payloadWords = viewWords - 1;
  const isWide = frameBytes > Packet.MostBytes;
  const pieces = isWide
    ? Math.ceil(payloadWords / (Packet.MostBytes / 4 - Packet.WrapperWords))
    : 0;
  const fillMask = 2 ** Math.ceil(Math.log2(Math.min(frameBytes, Packet.MostBytes))) - 1;
  return {
    pieces,
    pieceWords: isWide ? Math.ceil(payloadWords / pieces) : 0,
    assemblyWords: isWide ? Assembly.Frame + frameBytes / 4 : 0,
    /** The shortest thing that is sent. */
    leastBytes: isWide ? 4 * Packet.ShortWords : frameBytes,
    /** Bounds a corrupt count of the bytes in a receive buffer, which grows to match. */
    fillMask,
    bufferWords: Size.BufferWords + (fillMask - 15) / 4,
  };
}

/** The firmware's `APP`, which the build turns into constants. */
export function appConstants(shape: Shape | undefined) {
  const sizes = shape ? sizesOf(shape) : { down: 0, up: 0, state: 0, inherits: false };
  const layout = appLayout({ ...sizes, uses: shape?.uses });
  const viewWords = shape ? layout.viewWords : 0;
  const listed = (payload: "down" | "up" | "state"): number =>
    shape?.[payload].list ? sizes[payload] : 0;
  const uses = (service: Service): boolean => shape?.uses?.includes(service) ?? false;
  return {
    ...sizes,
    ...layout,
    viewWords,
    ...linkLayout(viewWords),
    on: shape !== undefined,
    /** The length of a payload that is a list, and 0 for a number. */
    downList: listed("down"),
    upList: listed("up"),
    stateList: listed("state"),
    restartEvery: shape?.restartEvery ?? 0,
    messages: uses("messages"),
    setting: uses("setting"),
    logs: uses("logs"),
    settled: uses("settled"),
    /** Whether it has operations that the host may ask for. */
    serves: uses("messages") || uses("setting") || uses("logs"),
  };
}

export type AppConstants = ReturnType<typeof appConstants>;

export function sizesOf({ down, up, state, inherits }: Shape): AppSizes {
  return { down: down.words, up: up.words, state: state.words, inherits };
}

/** The state and every port's view, which a trace record holds after the election's words. */
export function appWords(sizes: AppSizes, ports: number): number {
  const { handedAt, handedWords, viewWords } = appLayout(sizes);
  return handedAt + ports * (handedWords + viewWords);
}

function evidenceOf(word: number): Evidence {
  const has = (flag: Proof): boolean => (word & flag) !== 0;
  return {
    epoch: word >>> Proof.EpochShift,
    settled: has(Proof.Settled),
    doubt: has(Proof.Doubt),
    moved: has(Proof.Moved),
    reported: has(Proof.Reported),
    waking: has(Proof.Waking),
  };
}

export function decodeApp(
  sizes: AppSizes,
  ports: number,
  words: readonly number[],
): { state: AppState; views: AppView[] } {
  let at = 0;
  const take = (count: number): Words => {
    at += count;
    return words.slice(at - count, at);
  };
  const banks = (): [Words, Words] => [take(sizes.state), take(sizes.state)];
  const flags = (control: number): Pick<AppState, "phase" | "parity" | "restart"> => ({
    phase: (["C", "B", "F", "C"] as const)[control & Control.Phase],
    parity: control & Control.Parity ? 1 : 0,
    restart: (control & Control.Restart) !== 0,
  });
  const settles = sizes.uses?.includes("settled");
  const [control, input] = take(2);
  const state: AppState = {
    ...flags(control),
    parent: ((control >> Field.ParentShift) & Field.ParentMask) - 1,
    clock: (control >> Field.ClockShift) & Field.ClockMask,
    input,
    down: take(sizes.down),
    up: take(sizes.up),
    result: take(sizes.up),
    banks: banks(),
    ...(settles && { evidence: evidenceOf(take(1)[0]) }),
    kept: take(sizes.state),
    ...(settles && { place: take(1)[0] }),
    handed: Array.from({ length: sizes.inherits ? ports : 0 }, () => take(sizes.down)),
  };
  const views = Array.from({ length: ports }, (): AppView => {
    const [seen] = take(1);
    const child = (seen & Control.Child) !== 0;
    return {
      ...flags(seen),
      child,
      down: take(sizes.down),
      fold: take(sizes.up),
      banks: banks(),
      ...(settles && { evidence: evidenceOf(take(1)[0]) }),
    };
  });
  return { state, views };
}
