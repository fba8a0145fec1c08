import { broadcast, defineApp, getSetting } from "slopenet/app";

const THERMOMETER = 0x48;

export default defineApp({
  setup() {
    I2C1.setup({ scl: B8, sda: B9 });
    pinMode(B4, "input_pulldown");
    setWatch(() => broadcast("door open"), B4, { edge: "rising", repeat: true, debounce: 20 });
  },
  onMessage: (message) => print("alarm:", message),

  // The first byte is the temperature in whole degrees, with a sign.
  input: () => (I2C1.readFrom(THERMOMETER, 1)[0] << 24) >> 24,
  wave: {
    up: (board) => [1, board.input],
    fold: (a, b) => [a[0] + b[0], Math.max(a[1], b[1])],
  },
  output: (board) => ({ rooms: board.result[0], hottest: board.result[1] }),

  onWave(board) {
    const threshold = getSetting();
    if (board.settled && typeof threshold === "number")
      digitalWrite(B5, board.result[1] > threshold);
  },
});
