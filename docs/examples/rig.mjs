// Four virtual boards count themselves. Name a rig file to use your own.
import { openRig } from "slopenet";

const rig = await openRig(process.argv[2] ?? "ring:4", { app: "count" });
try {
  const { leaders, final } = await rig.untilStable();
  console.log(`Board ${leaders[0]} leads ${final[0].output} boards (backend ${rig.backend}).`);
} finally {
  await rig.close();
}
