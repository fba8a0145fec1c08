const ESCAPES: Record<string, string> = {
  "\b": "\\b",
  "\t": "\\t",
  "\n": "\\n",
  "\v": "\\v",
  "\f": "\\f",
  "\r": "\\r",
  '"': '\\"',
  "\\": "\\\\",
};
const MAX_DEPTH = 4;
/** The key of a pin's name, which is all that the console shows of it. */
export const SHOWN_AS = Symbol("shown as");

function quote(text: string): string {
  const escaped = text.replace(/[^ !#-[\]-~]/g, (character, at) => {
    const code = character.charCodeAt(0);
    if (code < 8 && !/[0-7]/.test(text[at + 1] ?? "")) return `\\${code}`;
    return ESCAPES[character] ?? `\\x${code.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return `"${escaped}"`;
}

/** A value as the console shows it after `=`. Objects stay on one line, where Espruino may wrap. */
export function inspect(value: unknown, depth = 0): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "number") return String(Number(value.toFixed(11)));
  if (typeof value === "function") return "function () { ... }";
  if (typeof value !== "object" || value === null) return String(value);
  if (SHOWN_AS in value) return String(value[SHOWN_AS]);
  if (depth > MAX_DEPTH) return " ... ";
  if (ArrayBuffer.isView(value) && "length" in value) {
    return `new ${value.constructor.name}([${[...(value as Uint8Array)].join(", ")}])`;
  }
  if (Array.isArray(value))
    return `[ ${value.map((item) => inspect(item, depth + 1)).join(", ")} ]`;
  // Through descriptors, because showing a value must not run its getters.
  const fields = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([, field]) => field.enumerable)
    .map(([key, field]) => `${key}: ${inspect(field.value, depth + 1)}`);
  return `{ ${fields.join(", ")} }`;
}

/** V8's commonest complaints, in Espruino's words. */
const REWORDINGS: readonly [RegExp, string][] = [
  [/^ReferenceError: (\S+) is not defined$/, 'ReferenceError: "$1" is not defined'],
  [/^TypeError: (?:.*\.)?(\S+) is not a function$/, 'Error: Function "$1" not found!'],
  [
    /^TypeError: Cannot read properties of (\w+) \(reading ('.*')\)$/,
    "Error: Can't read property $2 of $1",
  ],
  [
    /^RangeError: Maximum call stack.*/,
    "Error: Too much recursion - the stack is about to overflow",
  ],
];

/** An uncaught exception. The place it gives is always the start of the console line. */
export function describeUncaught(thrown: unknown): string {
  if (typeof thrown !== "object" || thrown === null) return `Uncaught ${String(thrown)}\n`;
  if (!("stack" in thrown)) return `Uncaught ${inspect(thrown)}\n`;
  const text = REWORDINGS.reduce(
    (message, [v8, espruino]) => message.replace(v8, espruino),
    Error.prototype.toString.call(thrown),
  );
  return `Uncaught ${text}\n    at REPL (:1:1)\n\n^\n`;
}
