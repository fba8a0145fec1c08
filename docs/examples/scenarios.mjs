// One standard scenario, and one written here.
import { loadScenarios, openRig } from "slopenet";

const scramble = {
  name: "scrambled memory",
  steps: [
    { fault: "corrupt", board: "all" },
    { expect: "stable", within: "20s" },
  ],
};

const rig = await openRig("ring:4", { seed: 1 });
try {
  for (const scenario of [...(await loadScenarios("leader-loss")), scramble]) {
    const { name, ok, failure, skipped } = await rig.run(scenario);
    console.log(`${name}: ${ok ? "passed" : (failure ?? skipped)}`);
    if (!ok) process.exitCode = 1;
  }
} finally {
  await rig.close();
}
