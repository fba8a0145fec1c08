import { expect, test } from "vitest";
import { sendMessage } from "../../hil/apps/messages.ts";
import { writeSetting } from "../../hil/apps/setting.ts";
import { electedRig } from "../support/rigs.ts";
import { postman } from "./mail-support.ts";

const heard = async (session, ms = 2500) =>
  (await session.watch(ms)).boards.map(({ output }) => output?.heard);

test.each(["native", "js"])("messages reach all, the leader or one board (%s)", async (kernel) => {
  const { session, picture } = await electedRig("ring:4", { app: await postman(), kernel });
  const ids = picture.boards.map(({ id }) => id);
  expect(new Set(ids.filter((id) => id > 0)).size).toBe(4);
  const leader = Number(picture.leaders[0]);
  const far = (leader + 2) % 4;
  const long = "x".repeat(70);
  await sendMessage(session, { message: long });
  await sendMessage(session, { from: far, to: "leader", message: 1 });
  await sendMessage(session, { from: leader, to: far, message: ["up", 2] });
  await writeSetting(session, { é: "ü€" });
  const all = await heard(session, 4000);
  expect(all[leader]).toHaveLength(3);
  expect(all[leader]).toEqual(expect.arrayContaining([long, 1, [2, ids[far]]]));
  expect(all.filter((_, board) => board !== leader)).toEqual(Array(3).fill([long]));
  expect((await session.poll()).boards.map(({ setting }) => setting)).toEqual(
    Array(4).fill({ é: "ü€" }),
  );
});
