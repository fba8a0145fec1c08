/** The JavaScript build. Espruino finds a scope's early names fastest, so the busiest modules come first. */
import "./memory.ts";
import "./rows.ts";
import "./kernel.ts";
import "./script.ts";
import "./start.ts";
