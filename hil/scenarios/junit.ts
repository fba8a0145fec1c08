import { printable } from "../../src/text.ts";

export interface TestCase {
  readonly name: string;
  /** Which rig, backend and seed. */
  readonly group: string;
  readonly file?: string;
  readonly ms: number;
  /** An error is the rig's fault, or a run that ended early. */
  readonly outcome?: { readonly kind: "failure" | "error" | "skipped"; readonly message: string };
  readonly output: readonly string[];
}

/** XML 1.0 cannot hold control characters or lone surrogates, even as references. */
function escaped(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .map(([key, value]) => (value === undefined ? "" : ` ${key}="${escaped(String(value))}"`))
    .join("");
}

function caseLines({ name, group, file, ms, outcome, output }: TestCase): string[] {
  return [
    `    <testcase${attributes({ name, classname: group, file, time: (ms / 1000).toFixed(3) })}>`,
    ...(outcome ? [`      <${outcome.kind}${attributes({ message: outcome.message })}/>`] : []),
    `      <system-out>${output.map(escaped).join("\n")}</system-out>`,
    "    </testcase>",
  ];
}

/** Times are the boards' own. */
export function junitXml(cases: readonly TestCase[]): string {
  const count = (kind: string): number => cases.filter((c) => c.outcome?.kind === kind).length;
  const totals = attributes({
    name: "slopenet",
    tests: cases.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
    time: (cases.reduce((sum, { ms }) => sum + ms, 0) / 1000).toFixed(3),
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${totals}>`,
    `  <testsuite${totals}>`,
    ...cases.flatMap(caseLines),
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}
