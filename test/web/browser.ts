import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { CLI } from "../support/cli.ts";

export const CHROMIUM = [process.env.CHROMIUM_BIN, "/usr/bin/chromium"].find(
  (path) => path && existsSync(path),
);

export function launch() {
  return chromium.launch({ executablePath: CHROMIUM });
}

/** Opens a page. `trouble` gathers its errors, and any request that leaves its own origin. */
export async function visit(browser, url, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage({ viewport });
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== url && !request.url().startsWith(new URL(url).origin))
      trouble.push(request.url());
  });
  page.setDefaultTimeout(30_000);
  await page.goto(url);
  return { page, trouble };
}

/** Starts a command that serves a page. The caller ends `child`. */
export function serve(args) {
  const child = spawn(process.execPath, [...CLI, ...args], { stdio: ["ignore", "pipe", "ignore"] });
  const url = new Promise((resolve, reject) => {
    child.once("exit", (status) => reject(new Error(`it ended with status ${status}`)));
    createInterface(child.stdout).on("line", (line) => {
      if (line.startsWith("Open ")) resolve(line.slice("Open ".length));
    });
  });
  return { child, url };
}
