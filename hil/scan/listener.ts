/** What a scan runs on a board. It borrows the link UARTs and gives them back, with no reset and no write to Storage. */
import { z } from "zod";
import { Frame } from "../../firmware/format/frame.ts";
import type { Settings } from "../../firmware/format/settings.ts";
import { literal } from "../console/board-console.ts";

/** A board whose host has gone gives its UARTs back by itself after this. */
const ABANDONED_MS = 20_000;
/** Per port and round, so that a babbling wire cannot fill the board's memory. */
const KEPT_BYTES = 512;

/** Pins the console where it is. That outlasts the scan, as nothing tells whether it was pinned before. */
export const PIN_CONSOLE = "(E.setConsole(E.getConsole(),{force:true}),E.getConsole())";

/**
 * Espruino keeps a UART's settings in `_baudrate` and `_options`, and its listeners in `#ondata`.
 * Pins that were plain inputs or outputs become so again.
 */
const BORROW = `function(entry){
  var u=global[entry[0]],baud=u._baudrate,options=u._options,theirs=u["#ondata"],modes=[];
  var port={heard:"",uart:u};
  var hear=function(d){if(port.heard.length<${KEPT_BYTES})port.heard+=d};
  if(!shared){
    if(global.getPinMode&&entry[1].tx)modes=[entry[1].tx,entry[1].rx].map(function(p){return [global[p],getPinMode(global[p])]});
    if(theirs)delete u["#ondata"];
    if(baud)u.unsetup();
    u.setup(${Frame.Baud},entry[1])
  }
  u.on("data",hear);
  port.end=function(){
    u.removeListener("data",hear);
    if(shared)return;
    u.unsetup();
    modes.forEach(function(m){if(m[1]&&m[1].indexOf("put")>0&&m[1].indexOf("af_")<0)pinMode(m[0],m[1],true)});
    if(baud)u.setup(baud,options);
    if(theirs)u["#ondata"]=theirs
  };
  return port
}`;

export const STOP = "(global.SN_SCAN&&SN_SCAN.end(),0)";

/** @param shared slopenet has these UARTs set up, and can go on running: to it a probe is noise */
export function start(uarts: Settings["uarts"], shared: boolean): string {
  return `(${STOP},function(shared){
    var ports=${JSON.stringify(uarts)}.map(${BORROW}),last,heard,timer;
    var end=function(){clearTimeout(timer);delete global.SN_SCAN;ports.forEach(function(p){p.end()})};
    timer=setTimeout(end,${ABANDONED_MS});
    global.SN_SCAN={end:end,round:function(n,probes){
      if(n===last)return heard;
      last=n;clearTimeout(timer);timer=setTimeout(end,${ABANDONED_MS});
      heard=ports.map(function(p,i){var h=btoa(p.heard);p.heard="";if(probes[i])p.uart.write(probes[i]);return h});
      return heard
    }};
    return 0
  }(${shared}))`.replace(/\n\s*/g, "");
}

/** Sends a probe on each port, and gives what each has heard since the round before. A repeat only gives that again. */
export function round(number: number, probes: readonly string[]): string {
  return `SN_SCAN.round(${number},[${probes.map(literal)}])`;
}

export const heardSchema = z.array(z.base64().transform((text) => atob(text)));
