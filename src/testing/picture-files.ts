// Generated pictures as a user's files, for tests of datasets and storage.

import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";
import type { Dataset, SourceFile } from "../datasets/dataset";
import { type ImportOptions, importDataset } from "../datasets/import";
import { pictureWork } from "../datasets/picture-work";
import type { OpenDataset } from "../datasets/selection";
import { encodePicture } from "../image/codec";
import { provideNodeCodec } from "../image/codec-node";
import { crop } from "../image/geometry";
import type { Picture } from "../image/picture";
import { resizeBicubic, resizePlane } from "../image/resize";
import { Draws } from "../recipe/random";

provideNodeCodec();

/** Like a photo, it has large shapes and fine detail, and is unlike that of any other seed. */
export function scene(seed: number, width = 48, height = width): Picture {
  const draws = new Draws(seed, "scene");
  const sum = new Float32Array(width * height * 3).fill(128);
  for (const [side, strength] of [
    [6, 55],
    [Math.ceil(width / 6), 25],
    [Math.ceil(width / 2), 20],
  ]) {
    const values = Float32Array.from({ length: side * side }, () => draws.uniform(-strength, strength));
    const layer = resizePlane({ width: side, height: side, values }, { width, height }).values;
    const tint = [1, draws.uniform(0.7, 1), draws.uniform(0.4, 1)];
    for (let at = 0; at < sum.length; at++) sum[at] += tint[at % 3] * layer[Math.floor(at / 3)];
  }
  return { width, height, grey: false, rgb: new Uint8Array(new Uint8ClampedArray(sum)) };
}

export const reduced = (picture: Picture, scale: number): Picture =>
  resizeBicubic(picture, { width: picture.width / scale, height: picture.height / scale });

export const blurred = (picture: Picture): Picture => resizeBicubic(reduced(picture, 4), picture);

export const square = (picture: Picture, left: number, top: number, side: number): Picture =>
  crop(picture, { left, top, width: side, height: side });

/** By path. A picture is saved in the format that its path names. */
export type Contents = Record<string, Picture | Uint8Array | string>;

export async function filesOf(contents: Contents): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const [path, value] of Object.entries(contents)) {
    const bytes = await bytesOf(path, value);
    files.push({ path, size: bytes.length, read: async () => bytes });
  }
  return files;
}

async function bytesOf(path: string, value: Contents[string]): Promise<Uint8Array> {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (value instanceof Uint8Array) return value;
  return encodePicture(value, /\.jpe?g$/i.test(path) ? "jpeg" : /\.webp$/i.test(path) ? "webp" : "png");
}

export async function zipOf(contents: Contents, options = {}): Promise<Uint8Array<ArrayBuffer>> {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const file of await filesOf(contents))
    await zip.add(file.path, new Uint8ArrayReader(await file.read()));
  return zip.close();
}

/** `count` different scenes, by the paths that `pathOf` gives. */
export const scenes = (count: number, pathOf: (index: number) => string, side = 48): Contents =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), scene(index, side)]));

export async function openFiles(files: SourceFile[], options?: Partial<ImportOptions>): Promise<OpenDataset> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const dataset = await importDataset("Mine", files, { work: pictureWork, ...options });
  return { dataset, work: pictureWork, read: (path) => (byPath.get(path) as SourceFile).read() };
}

export const openContents = async (
  contents: Contents,
  options?: Partial<ImportOptions>,
): Promise<OpenDataset> => openFiles(await filesOf(contents), options);

export const imported = async (contents: Contents, options?: Partial<ImportOptions>): Promise<Dataset> =>
  (await openContents(contents, options)).dataset;
