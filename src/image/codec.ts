// Reads and writes picture files. The libraries behind it load on first use.

import { recogniseFormat } from "./formats";
import { crop } from "./geometry";
import type { Picture } from "./picture";
import { writePng } from "./write-png";

export { pictureExtensions } from "./formats";

export type OutputFormat = "png" | "jpeg" | "webp";

let locateWasm: (() => Promise<Uint8Array | URL>) | undefined;
let loading: Promise<typeof import("./coders")> | undefined;

/** A host calls this once, to say where `@imagemagick/magick-wasm/magick.wasm` is. */
export function provideCodec(load: () => Promise<Uint8Array | URL>): void {
  locateWasm = load;
}

async function loadCoders() {
  if (!locateWasm) throw new Error("The codec has no WebAssembly file. Call provideCodec first.");
  const [coders, wasm] = await Promise.all([import("./coders"), locateWasm()]);
  await coders.startMagick(wasm);
  return coders;
}

function coders() {
  loading ??= loadCoders().catch((error) => {
    loading = undefined; // A download that failed is tried again.
    throw error;
  });
  return loading;
}

/** The first picture in the file, upright and in sRGB. Rejects with `PictureError` when the file is at fault. */
export async function decodePicture(bytes: Uint8Array): Promise<Picture> {
  const format = recogniseFormat(bytes);
  return (await coders()).decode(bytes, format);
}

/**
 * Grey stays grey. PNG keeps alpha and 16 bits; WebP keeps alpha; JPEG lays the picture over white.
 * `quality` is 1 to 100, for JPEG and WebP. At 100, WebP is lossless.
 */
export async function encodePicture(
  picture: Picture,
  format: OutputFormat,
  quality = 95,
): Promise<Uint8Array> {
  if (format !== "png") return (await coders()).encode(picture, format, quality);
  const file = await writePng(picture, (rows) => crop(picture, rows));
  return new Uint8Array(await file.arrayBuffer());
}

/** The picture after libjpeg's default compression (4:2:0), at 8 bits and without its alpha. */
export async function jpegRoundTrip(picture: Picture, quality: number): Promise<Picture> {
  return (await coders()).jpegRoundTrip(picture, quality);
}
