/** What happens once every T. See format/timing.ts. */
import { Root } from "../format/fields.ts";
import { Mode, Reg, Size } from "../format/registers.ts";
import { Countdown, Hurry, Rest, Slack, SlowTick } from "../format/timing.ts";
import { ownsLed } from "./app/waves.ts";
import { led, now, period, ports } from "./board.ts";
import { damage } from "./damage.ts";
import { R, random } from "./memory.ts";
import { listen } from "./node.ts";
import { heard } from "./rows.ts";
import { ready, restPeriod, rewire, send } from "./turns.ts";

/** Timeouts at a short T are too far apart to keep a lossy wire alive, so a board that has not acted for a while repeats its frames. */
function isRepeatDue(): boolean {
  var ticks = (R[Reg.Stalls] += 1 << Rest.TicksShift) >>> Rest.TicksShift;
  if (ticks > Rest.BusyTicks) return !(ticks & 1);
  return ticks * period > (R[Reg.Hurry] ? Rest.HurriedMs : Rest.OverdueMs);
}

export function tick(): void {
  var heardPorts = 0;
  if (HOOKS) {
    const leaseLeft = --R[Reg.Lease] & ((NATIVE ? Size.NativeLeaseTicks : Size.LeaseTicks) - 1);
    if (!leaseLeft) {
      R[Reg.Mode] = R[Reg.Slow] = R[Reg.Step] = 0;
      damage.fill(0);
    }
    if (R[Reg.Mode] & Mode.Frozen) {
      if (led) led.write(0);
      return;
    }
  }
  const sinceSlowTick = ++R[Reg.Ticks] & SlowTick.Mask;
  if (!sinceSlowTick) {
    // The leader blinks.
    if (led && !(APP.on && ownsLed))
      led.write(!(R[Reg.Node] & Root.OpenMask) && R[Reg.Ticks] & SlowTick.Ticks);
    // No two clocks agree, so this keeps stirring the coins.
    R[Reg.Random] ^= now();
    if (R[Reg.Hurry]) R[Reg.Hurry] = (R[Reg.Hurry] - 1) & Hurry.SlowTicks;
    if (R[Reg.Slack])
      R[Reg.Slack] = (((R[Reg.Slack] - SlowTick.Ticks) >>> 0) % Slack.Limit) & ~SlowTick.Mask;
  }
  R[Reg.OldTag] = R[Reg.Tag];
  R[Reg.Tag] = random();
  for (var port = 0; port < ports; port++) {
    if (heard[port]) {
      const ticksLeft = (heard[port] = (heard[port] - 1) & Countdown.HeardMask);
      if (ticksLeft) heardPorts |= 1 << port;
    }
  }
  if (R[Reg.Grace]) R[Reg.Grace] = (R[Reg.Grace] - 1) & Countdown.GraceMask;
  const fellSilent = R[Reg.Live] & ~heardPorts;
  if (fellSilent) {
    rewire(R[Reg.Live] & ~heardPorts);
    ready();
  }
  if (R[Reg.Listen]) listen(heardPorts);
  else {
    const hasDeadPort = R[Reg.Live] + 1 < 1 << ports;
    if (NATIVE && restPeriod > period && isRepeatDue()) send(-1, 1);
    else if (hasDeadPort) send(~R[Reg.Live]);
  }
}
