import { expect, describe as group, test } from "vitest";
import { z } from "zod";
import { Cable } from "../../../hil/cable/cable.ts";
import { describe } from "../../../hil/cable/describe.ts";
import { Mailbox, UnreachableError } from "../../../hil/cable/mailbox.ts";
import { fixedWay, Routes } from "../../../hil/cable/routes.ts";
import { farEnds } from "../../../hil/rig/rig.ts";
import { electedRig } from "../../support/rigs.ts";

async function cabled(topology, options) {
  const made = await electedRig(topology, options);
  const { session, rig, network } = made;
  const cable = new Cable(session.consoles[0]);
  const routes = new Routes(farEnds(rig), 0, network.clock);
  const mailboxes = rig.boards.map((_, board) => new Mailbox(cable, routes.wayTo(board)));
  const serialOf = (board) => session.consoles[board].evaluate("getSerial()", z.string());
  return { ...made, cable, mailboxes, serialOf };
}

group.each(["native", "js"])("with the %s kernel", (kernel) => {
  test("every board describes itself through the first, and the leader stays", async () => {
    const { session, picture, mailboxes, serialOf } = await cabled("ring:6", {
      kernel,
    });
    for (let round = 0; round < 5; round++) {
      const found = await Promise.all(mailboxes.map((mailbox) => describe(mailbox)));
      for (const [board, description] of found.entries())
        expect(description).toMatchObject({
          type: "PICO_R1_3",
          serial: await serialOf(board),
          kernel,
        });
    }
    expect((await session.untilStable(session.patienceMs)).leaders).toEqual(picture.leaders);
    expect(session.boards.map(({ history }) => history.drops)).toEqual([0, 0, 0, 0, 0, 0]);
  });
});

test("packets go round a dead relay, and a board with no other way is unreachable", async () => {
  const { mailboxes, serialOf, network } = await cabled("ring:5");
  await describe(mailboxes[2]);
  network.setPower(1, false);
  expect((await describe(mailboxes[2])).serial).toBe(await serialOf(2));
  network.setPower(4, false);
  await expect(describe(mailboxes[2])).rejects.toThrow(UnreachableError);
});

test("imitated faults spare packets", async () => {
  const { session, mailboxes, serialOf } = await cabled("line:3");
  await session.inject.setFrozen(1, true);
  await session.inject.setDamage([{ board: 0, port: 0 }], { loss: 100 });
  expect((await describe(mailboxes[2])).serial).toBe(await serialOf(2));
});

test("a new run does not get an earlier run's answer, and an unknown operation is named", async () => {
  const { cable } = await cabled("line:2");
  await describe(new Mailbox(cable, fixedWay([0])));
  const long = Array(62).fill(1);
  await expect(new Mailbox(cable, fixedWay([0])).call(200, long)).rejects.toThrow("operation 200");
  expect(await new Mailbox(cable, fixedWay([0])).call(0, long)).toEqual(
    await new Mailbox(cable, fixedWay([0])).call(0),
  );
});

test("the longest route has 31 wires", async () => {
  const { cable, serialOf } = await cabled("ring:3");
  const route = [0, ...Array.from({ length: 30 }, (_, relay) => [1, 0, 0][relay % 3])];
  expect((await describe(new Mailbox(cable, fixedWay(route)))).serial).toBe(await serialOf(1));
});
