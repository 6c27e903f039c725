// The picture formats that we read, how each is recognised, and the limits on a picture's size.

import type { OutputFormat } from "./codec";
import type { Size } from "./picture";

/** Lower case, without the dot. A file's contents decide its format; its name only says that it may be a picture. */
export const pictureExtensions: readonly string[] = [
  "png",
  "jpg",
  "jpeg",
  "jfif",
  "webp",
  "bmp",
  "tif",
  "tiff",
];

export const MAX_PIXELS = 120_000_000;
export const MAX_SIDE = 65_500;

/** A file cannot be read or written as a picture. The message leaves the file's name to the caller. */
export class PictureError extends Error {
  override name = "PictureError";
}

export const EMPTY_FILE = "The file is empty. Copy or download it again.";

export const unsupportedCompression = (name: string): PictureError =>
  new PictureError(`TIFF with ${name} compression is not supported. Save it with LZW, Deflate or none.`);

export type PictureFormat = "PNG" | "JPEG" | "WEBP" | "BMP" | "TIFF";

/** Each pattern is matched against the file's first bytes, in hexadecimal. */
const signatures: [PictureFormat, RegExp][] = [
  ["PNG", /^89504e47/],
  ["JPEG", /^ffd8ff/],
  ["WEBP", /^52494646.{8}57454250/],
  ["BMP", /^424d.{26}000000/],
  ["TIFF", /^(49492a00|4d4d002a)/],
];

const foreignSignatures: [string, RegExp][] = [
  ["GIF", /^47494638/],
  ["AVIF", /^.{8}6674797061766966/],
  ["HEIC", /^.{8}66747970(686569|6d696631)/],
  ["JPEG XL", /^(ff0a|0000000c4a584c20)/],
  ["Photoshop", /^38425053/],
  ["OpenEXR", /^762f3101/],
  ["BigTIFF", /^(49492b00|4d4d002b)/],
];

export function recogniseFormat(bytes: Uint8Array): PictureFormat {
  if (bytes.length === 0) throw new PictureError(EMPTY_FILE);
  const start = Array.from(bytes.subarray(0, 18), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const ours = signatures.find(([, signature]) => signature.test(start));
  if (ours) return ours[0];
  const foreign = foreignSignatures.find(([, signature]) => signature.test(start));
  const cause = foreign ? `The ${foreign[0]} format is not supported` : "The file is not a picture";
  throw new PictureError(`${cause}. Use PNG, JPEG, WebP, BMP or TIFF.`);
}

export function checkSize({ width, height }: Size): void {
  if (width * height <= MAX_PIXELS && Math.max(width, height) <= MAX_SIDE) return;
  throw new PictureError(
    `The picture has too many pixels: ${width}×${height}, and the limit is ${MAX_PIXELS / 1e6} megapixels ` +
      `and ${MAX_SIDE} on a side. Cut it into parts.`,
  );
}

const longestSide = { png: Number.POSITIVE_INFINITY, jpeg: MAX_SIDE, webp: 16_383 };

/** For use before the work of making a picture, too. */
export function checkWritable({ width, height }: Size, format: OutputFormat): void {
  if (Math.max(width, height) <= longestSide[format]) return;
  throw new PictureError(
    `${format.toUpperCase()} holds at most ${longestSide[format]} pixels on a side, ` +
      `and the picture is ${width}×${height}. Save it as PNG.`,
  );
}
