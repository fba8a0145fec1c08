import { expect, test } from "vitest";
import { buildFirmware } from "../../firmware/build/build.ts";
import { Lane, Letter, MailAt, Note, Queue } from "../../firmware/format/mail.ts";
import { Kind, Relay } from "../../firmware/format/relay.ts";
import { sendAndFollow, setAndFollow } from "../../hil/apps/follow.ts";
import { decodeJson, encodeJson, valueOfArgument } from "../../hil/apps/json.ts";
import { mailStatus, sendMessage } from "../../hil/apps/messages.ts";
import { openBench } from "../../hil/backends/open.ts";
import { farEnds } from "../../hil/rig/rig.ts";
import { Session } from "../../hil/session.ts";
import { ESPRUINO_BIN } from "../support/espruino.ts";
import { oneCable } from "../support/one-cable.ts";
import { electedRig } from "../support/rigs.ts";
import { broken, heard, PICO, postman } from "./mail-support.ts";

test("the format's plain numbers agree with what they stand for", () => {
  expect(Note.Head).toBe(Relay.Sync | (Kind.Answer << Relay.KindShift));
  expect(Note.PieceShift).toBe(Relay.OffsetShift);
  expect(MailAt.LaneWords).toBe(Lane.Letters + Queue.Slots * Letter.Words);
  expect(MailAt.InboxWords).toBe(1 + Letter.Words);
});

test("arguments are JSON or text, of up to 72 bytes", () => {
  expect(["21", "open", '"21"', '{"a":[1]}'].map(valueOfArgument)).toEqual([
    21,
    "open",
    "21",
    { a: [1] },
  ]);
  expect(() => valueOfArgument("{a:1}")).toThrow("not valid JSON");
  expect(decodeJson(encodeJson("é".repeat(35), "message"))).toBe("é".repeat(35));
  expect(() => encodeJson("é".repeat(36), "message")).toThrow("this has 74");
  expect(() => encodeJson(undefined, "setting")).toThrow("must be JSON");
  expect(decodeJson(Buffer.from('{"\\u00C3\\u00A9":"\\u00E9"}'))).toEqual({ é: "é" });
});

test("an app with messages needs the relay", async () => {
  const building = buildFirmware({
    defaults: PICO,
    hooks: true,
    relay: false,
    app: await postman(),
  });
  await expect(building).rejects.toThrow("--no-relay");
});

test("messages reach all, the leader or one board, and a full queue refuses", async () => {
  const { session, picture } = await electedRig("ring:4", { app: await postman() });
  const ids = picture.boards.map(({ id }) => id);
  expect(new Set(ids.filter((id) => id > 0)).size).toBe(4);
  const leader = Number(picture.leaders[0]);
  const far = (leader + 2) % 4;
  const long = `");\\${"x".repeat(64)}`;
  await sendMessage(session, { from: leader, message: long });
  await sendMessage(session, { from: leader, to: far, message: ["burst", 6] });
  const all = await heard(session, 4000);
  expect(all[far]).toEqual([long, true, true, true, true, false, false]);
  expect(all[leader]).toEqual([long, ...[0, 1, 2, 3].map((n) => [n, ids[far]])]);
  await sendMessage(session, { to: "leader", message: ["to", ids[(far + 1) % 4], 7] });
  const later = await heard(session, 1500);
  expect(later[(far + 1) % 4]).toEqual([long, [7, ids[leader]]]);
  expect(later[(far + 3) % 4]).toEqual([long]);

  const { ticket } = await mailStatus(session.boards[far]);
  await session.inject.scramble(far, 3);
  expect((await mailStatus(session.boards[far])).ticket).not.toBe(ticket);
  await session.untilStable(session.patienceMs);
  expect((await sendAndFollow(session, "all", 8)).missed).toEqual([]);
});

test("the host sends and sets through one cable", async () => {
  const { session } = await electedRig("line:3", { app: await postman(), wrap: oneCable });
  expect(await sendAndFollow(session, 2, "hi")).toEqual({
    taken: true,
    delivered: ["2"],
    missed: [],
  });
  expect(await setAndFollow(session, { é: "€" })).toEqual({ holding: ["0", "1", "2"], missed: [] });
  await session.inject.setFrozen(2, true);
  expect(await setAndFollow(session, 2)).toEqual({ holding: ["0", "1"], missed: ["2"] });
});

/** The far board of a ring of 4 gets a broadcast, and then changes to a parent that has yet to pass it on. */
async function deliveriesAcrossChange(options) {
  const { session, rig, picture } = await electedRig("ring:4", options);
  const leader = Number(picture.leaders[0]);
  const far = (leader + 2) % 4;
  const [early, late] = farEnds(rig)[leader].map((end) => end?.board);
  const harm = (a, b, damage) =>
    session.inject.setDamage(
      rig.wires.find((wire) => wire.every(({ board }) => board === a || board === b)),
      damage,
    );
  await harm(far, late, { loss: 100 });
  await session.untilStable(session.patienceMs);
  await harm(leader, late, { delayMs: 500 });
  await sendMessage(session, { from: leader, message: "x".repeat(60) });
  await session.watch(3000, ({ boards }) => boards[far].output.heard.length > 0);
  await harm(far, late, { loss: 0 });
  await harm(far, early, { loss: 100 });
  return (await heard(session, 7000)).map((messages) => messages.length).sort();
}

test("a broadcast that meets a board twice is delivered once", async () => {
  expect(await deliveriesAcrossChange({ app: await postman(), kernel: "js" })).toEqual([
    1, 1, 1, 1,
  ]);
  const firmware = await broken(
    await postman(),
    "mail-queues.ts",
    "source === Mail.Here ||",
    "true ||",
  );
  expect(await deliveriesAcrossChange({ firmware })).toEqual([1, 1, 1, 2]);
});

test.skipIf(!ESPRUINO_BIN)(
  "messages and the setting work on the real interpreter",
  async () => {
    const session = new Session(await openBench("line:2", { backend: "espruino", seed: "1" }));
    try {
      await session.start({ app: await postman() });
      const value = { é: "€".repeat(20) };
      expect((await sendAndFollow(session, "all", value)).delivered).toEqual(["0", "1"]);
      expect((await setAndFollow(session, value)).holding).toEqual(["0", "1"]);
    } finally {
      await session.close();
    }
  },
  90_000,
);
