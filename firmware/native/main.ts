/** The native build's JavaScript. Espruino finds a scope's early names fastest, so the busiest module comes first. */
import "./glue.ts";
import "../runtime/start.ts";
