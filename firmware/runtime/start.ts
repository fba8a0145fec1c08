/** The end of start-up, which both kernels share. */
import { Root } from "../format/fields.ts";
import { Mode, Reg } from "../format/registers.ts";
import { Limit, Listen } from "../format/timing.ts";
import { startApp } from "./app/waves.ts";
import { globals } from "./board.ts";
import { control } from "./control.ts";
import { R, random } from "./memory.ts";
import { startRelay } from "./relay/start.ts";
import { startServices } from "./services/start.ts";

// A crash until it has listened. Boards that boot together listen for different times, so that the
// first to stop starts a network and the others join it.
R[Reg.Node] = Root.Crash;
R[Reg.Listen] = Listen.LeastTicks + (random() >> Listen.RandomShift);
// Recording lasts one lease, which lets a tracing host follow a board through a reboot.
if (HOOKS) R[Reg.Mode] = Mode.Record;

// Fed by Espruino's idle loop: a watchdog that we fed would reboot the board during the next upload.
E.enableWatchdog(Limit.WatchdogSeconds);
if (RELAY) startRelay();
globals.SN = control;
if (APP.serves) startServices();
if (APP.on) startApp();
