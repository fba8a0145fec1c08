/** Carries out the steps that work on an app from outside. */
import type { BoardChoice } from "../../src/model/faults.ts";
import { firstAnswering, uses } from "../apps/board.ts";
import { sendMessage } from "../apps/messages.ts";
import { writeSetting } from "../apps/setting.ts";
import { requireApp } from "../faults/unsupported.ts";
import { isSeen } from "../observe/picture.ts";
import type { Session } from "../session.ts";
import { boardNamed, checkedBoards, chooseBoards, type RigState } from "./roles.ts";
import type { Stimulus } from "./scenario.ts";

/** The boards would not take a message or a setting. That is no lack of the rig's, so the step fails. */
export class Refused extends Error {
  override name = "Refused";
}

/** The network finds these itself, when the message gets there. */
function isAddress(to: BoardChoice | undefined): to is "leader" | "all" | undefined {
  return to === undefined || to === "leader" || to === "all";
}

/** The same step with names for its roles. */
export function resolveStimulus(step: Stimulus, scene: RigState): Stimulus {
  const namesOf = (boards: number[]): string[] =>
    boards.map((board) => scene.rig.boards[board].name);
  const running = (choice: BoardChoice): string[] => namesOf(checkedBoards(scene, choice));
  switch (step.fault) {
    case "set-pin": {
      const boards = chooseBoards(scene, step.board, (board) => isSeen(scene.sightings[board]));
      return { ...step, board: namesOf(boards) };
    }
    case "set-setting":
      return step.board === undefined ? step : { ...step, board: running(step.board) };
    case "send":
      return {
        ...step,
        ...(!isAddress(step.to) && { to: running(step.to) }),
        ...(step.from !== undefined && { from: running(step.from) }),
      };
  }
}

/** @param step has been resolved */
export async function applyStimulus(session: Session, step: Stimulus): Promise<void> {
  const indices = (names: BoardChoice): number[] =>
    [names].flat().map((name) => boardNamed(session.bench.rig, name));
  if (step.fault === "set-pin") {
    for (const board of indices(step.board)) session.inject.setPin(board, step.pin, step.value);
    return;
  }
  requireApp(session.boards[0]);
  const service = step.fault === "send" ? "messages" : "setting";
  if (!uses(session.boards[0], service)) throw new Refused(`the app uses no ${service}`);
  if (!session.boards.some(({ running }) => running)) throw new Refused("no board is running");
  const named = step.fault === "send" ? step.from : step.board;
  const entries = named === undefined ? [firstAnswering(session.boards).index] : indices(named);
  session.disturbed();
  for (const from of entries) {
    const { name, running } = session.boards[from];
    if (!running) throw new Refused(`board ${name} is not running`);
    if (step.fault === "set-setting") await writeSetting(session, step.value, from);
    else {
      for (const to of isAddress(step.to) ? [step.to] : indices(step.to)) {
        const taken = await sendMessage(session, { from, to, message: step.message });
        if (!taken) throw new Refused(`board ${name}'s queue of messages is full`);
      }
    }
  }
}
