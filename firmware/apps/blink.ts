/** The LEDs blink in step, on for two beats and off for two. Every board's output is the last beat, 3. */
import { defineApp } from "slopenet/app";

export default defineApp({
  sync: { restartEvery: 4, init: () => 0, step: (beat) => beat + 1 },
  led: (_, beat) => beat < 2,
});
