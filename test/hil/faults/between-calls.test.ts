import { expect, test } from "vitest";
import { sleep } from "../../../hil/clock.ts";
import { Turns } from "../../../hil/jobs/turns.ts";
import { electedRig } from "../../support/rigs.ts";

test.each([
  ["are kept on boards whose time runs by itself", false, 0],
  ["would otherwise lapse", true, 1],
])("between a program's calls, faults %s", async (_, repeat, live) => {
  const wrap = (bench) => ({ ...bench, can: { ...bench.can, repeat } });
  const { session, rig } = await electedRig("line:2", { wrap });
  const turns = new Turns(session, new AbortController().signal);
  await turns.take(() => session.inject.setDamage(rig.wires[0], { loss: 100 }));
  await sleep(session.bench.clock, 2 * session.leases.ms);
  const { sightings } = await turns.take(() => session.poll());
  await turns.end();
  expect(Math.sign(sightings[0].live)).toBe(live);
});
