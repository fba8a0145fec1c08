/** The compiled images that ship with slopenet, and how one goes into a bundle. */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../src/errors.ts";
import { PACKAGE_ROOT } from "../../../src/package-root.ts";
import type { Tables } from "../../../src/tables/format.ts";
import { pendingCheck } from "../../../src/tables/once.ts";
import type { AppConstants } from "../../format/app.ts";
import type { ImageConstants } from "../../format/exchange.ts";
import { compile } from "./compile.ts";
import { pack } from "./pack.ts";
import {
  IMAGE_NAMES,
  type ImageName,
  NATIVE_FOLDER,
  type ScriptEdit,
  sourceOf,
  tablesAfterCode,
} from "./source.ts";

export const IMAGES_FILE: string = join(NATIVE_FOLDER, "images.json");

/** Each has the SHA-256 of its C++, and its code in base64. */
export type Images = Record<ImageName, { readonly source: string; readonly code: string }>;

const digest = (source: string): string =>
  createHash("sha256").update(source.replaceAll("\r\n", "\n")).digest("hex");

export const shippedImages = (): Images => JSON.parse(readFileSync(IMAGES_FILE, "utf8"));

export async function compileImages(): Promise<Images> {
  const images: Partial<Images> = {};
  for (const name of IMAGE_NAMES) {
    const source = await sourceOf(name);
    images[name] = { source: digest(source), code: (await compile(source)).toString("base64") };
  }
  return images as Images;
}

/** Only a checkout is edited, and only there is esbuild's version, and so its output, fixed. */
const IS_CHECKOUT = existsSync(join(PACKAGE_ROOT, "package-lock.json"));

/** @throws InputError if the runtime has been edited since the image was compiled */
async function shipped(name: ImageName): Promise<Buffer> {
  const { source, code } = shippedImages()[name];
  const notePassed = IS_CHECKOUT && pendingCheck(`image-${name}`);
  if (notePassed && source !== digest(await sourceOf(name))) {
    throw new InputError(
      "The native code is older than its source in firmware/. Run `npm run build:native`, which needs gcc-arm-none-eabi, or use --kernel js.",
    );
  }
  if (notePassed) notePassed();
  return Buffer.from(code, "base64");
}

export interface ImageOptions {
  readonly hooks: boolean;
  readonly relay: boolean;
  readonly app: AppConstants;
  readonly tables: Tables;
  /** With this, the code is compiled afresh. */
  readonly editNative?: ScriptEdit;
}

const wholeWords = (bytes: number): number => 4 * Math.ceil(bytes / 4);

export async function imageConstants(options: ImageOptions): Promise<ImageConstants> {
  const { hooks, relay, app, tables, editNative } = options;
  const name: ImageName = `${app.pieces ? "wide" : app.on ? "app" : "plain"}${hooks ? "-hooks" : ""}${relay ? "" : "-norelay"}`;
  const code = editNative ? await compile(await sourceOf(name, editNative)) : await shipped(name);
  const after = tablesAfterCode(tables, app).map(([, table]) => new Uint8Array(table.buffer));
  const bytes = Buffer.concat([code, ...after]);
  const image = Buffer.concat([bytes], wholeWords(bytes.length));
  const { text, at } = pack(image);
  const unpacker = await shipped("unpacker");
  const unpackerAt = wholeWords(at + text.length);
  return {
    unpacked: image.length,
    packed: text,
    packedAt: at,
    unpacker: unpacker.toString("base64"),
    unpackerAt,
    bytes: unpackerAt + unpacker.length,
  };
}
