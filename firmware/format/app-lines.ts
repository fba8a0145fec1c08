/** An app's line is one number: its file's number times this, plus the line in that file. */
export const LINES_A_FILE = 100_000;

/** "app.ts:12: Error: too hot". */
export function describeFailure(files: readonly string[], line: number, text: string): string {
  const file = files[Math.floor(line / LINES_A_FILE)];
  return file && line > 0 ? `${file}:${line % LINES_A_FILE}: ${text}` : text;
}
