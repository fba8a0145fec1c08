/** What happens once every T. Each countdown is masked, so a corrupt one still ends soon. */
import { Mode, Reg, Size } from "../format/registers.ts";
import { ownsLed } from "./app/waves.ts";
import { led, now, ports } from "./board.ts";
import { damage } from "./damage.ts";
import { heard, R, random } from "./memory.ts";
import { Hurry, listen } from "./node.ts";
import { ready, rewire, send } from "./turns.ts";

export function tick(): void {
  var heardPorts = 0;
  if (HOOKS) {
    if (!(--R[Reg.Lease] & (Size.LeaseTicks - 1))) {
      R[Reg.Mode] = R[Reg.Slow] = R[Reg.Step] = 0;
      damage.fill(0);
    }
    if (R[Reg.Mode] & Mode.Frozen) {
      if (led) led.write(0);
      return;
    }
  }
  if (!(++R[Reg.Ticks] & 3)) {
    // The leader blinks. An open root has neither a pointer nor the closed bit.
    if (led && !(APP.on && ownsLed)) led.write(!(R[Reg.Node] & 0xff000001) && R[Reg.Ticks] & 4);
    // No two clocks agree, so this keeps stirring the coins.
    R[Reg.Random] ^= now();
    if (R[Reg.Hurry]) R[Reg.Hurry] = (R[Reg.Hurry] - 1) & Hurry.Beats;
    if (R[Reg.Slack]) R[Reg.Slack] = (((R[Reg.Slack] - 4) >>> 0) % 192) & ~3;
  }
  R[Reg.OldTag] = R[Reg.Tag];
  R[Reg.Tag] = random();
  for (var port = 0; port < ports; port++) {
    if (heard[port] && (heard[port] = (heard[port] - 1) & 31)) heardPorts |= 1 << port;
  }
  if (R[Reg.Grace]) {
    R[Reg.Grace] = (R[Reg.Grace] - 1) & 15;
  }
  if (R[Reg.Live] & ~heardPorts) {
    rewire(R[Reg.Live] & ~heardPorts);
    if (R[Reg.Live] && !(R[Reg.Waiting] & R[Reg.Live])) ready();
  }
  if (R[Reg.Listen]) listen(heardPorts);
  else if (R[Reg.Live] + 1 < 1 << ports) send(~R[Reg.Live]);
}
