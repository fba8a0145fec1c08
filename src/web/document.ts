/** Makes a page that holds its own script and style, and may load nothing else. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { STYLE } from "./style.ts";

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

async function scriptOf(page: string): Promise<string> {
  // The entry is TypeScript in the source tree and JavaScript in dist/, as this file is.
  const entry = new URL(`browser/${page}${extname(import.meta.url)}`, import.meta.url);
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(entry)],
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    write: false,
    banner: { js: "/* Includes uPlot, Copyright (c) Leon Sorokin, under the MIT licence. */" },
  });
  return outputFiles[0].text;
}

/** @param body markup, in which any text is already escaped */
export async function htmlDocument(
  page: "live" | "replay",
  title: string,
  body = "",
): Promise<string> {
  const script = await scriptOf(page);
  const chart = createRequire(import.meta.url).resolve("uplot/dist/uPlot.min.css");
  const style = readFileSync(chart, "utf8") + STYLE;
  const hash = (text: string): string =>
    `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const connect = page === "live" ? "; connect-src 'self'" : "";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; script-src ${hash(script)}; style-src ${hash(style)}${connect}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)} · slopenet</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
${body}
<script type="module">${script}</script>
</body>
</html>
`;
}
