// Tells, from tiny grey copies, which pictures are blank and which look alike.

import { luma } from "../image/luma";
import { type Picture, type Size, whiteOf } from "../image/picture";
import { groupBy } from "./group-by";

const SIDE = 16;
const SKETCH_SIDE = 4;
const BANDS = 4;
/** Each picture is compared with this many others in each of its buckets, which keeps the search linear. */
const COMPARED_IN_BUCKET = 16;

/** [16, 16] luma. */
export type Signature = Uint8Array;

export const signatureOf = (picture: Picture): Signature =>
  Uint8Array.from(luma(shrink(picture, { width: SIDE, height: SIDE })).values, Math.round);

/** [4, 4] luma in base64: 24 characters, few enough to store with each of a million pictures. */
export function sketchOf(signature: Signature): string {
  const cell = SIDE / SKETCH_SIDE;
  const means = new Array<number>(SKETCH_SIDE ** 2).fill(0);
  for (const [at, level] of signature.entries()) {
    means[Math.floor(at / SIDE / cell) * SKETCH_SIDE + Math.floor((at % SIDE) / cell)] += level / cell ** 2;
  }
  return btoa(String.fromCharCode(...means.map(Math.round)));
}

/** The FNV-1a hash of an 8-bit picture. */
export const fingerprintOf = ({ rgb }: Picture): number =>
  (rgb as Uint8Array).reduce((hash, value) => Math.imul(hash ^ value, 0x01000193), 0x811c9dc5);

/** A 16-bit file often holds a camera's 12 or 14 bits, which look black until they fill the range. */
export function brightened(picture: Picture): Picture {
  const gain = headroomOf(picture);
  return gain === 1 ? picture : { ...picture, rgb: picture.rgb.map((value) => value * gain) };
}

export function headroomOf({ rgb }: Picture): number {
  if (whiteOf(rgb) === 255) return 1;
  let used = 0;
  for (let at = 0; at < rgb.length; at++) used |= rgb[at];
  return used < 2 ** 12 ? 16 : used < 2 ** 14 ? 4 : 1;
}

/** The mean of each cell, at 8 bits: ten times faster than bicubic, and good enough to look at. */
export function shrink(picture: Picture, { width, height }: Size): Picture {
  const source = picture.rgb;
  const rgb = new Uint8Array(width * height * 3);
  const toByte = 255 / whiteOf(source);
  for (let y = 0, to = 0; y < height; y++) {
    const top = Math.floor((y * picture.height) / height);
    const bottom = Math.max(top + 1, Math.floor(((y + 1) * picture.height) / height));
    for (let x = 0; x < width; x++) {
      const left = Math.floor((x * picture.width) / width);
      const right = Math.max(left + 1, Math.floor(((x + 1) * picture.width) / width));
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let row = top; row < bottom; row++) {
        const end = (row * picture.width + right) * 3;
        for (let at = (row * picture.width + left) * 3; at < end; at += 3) {
          red += source[at];
          green += source[at + 1];
          blue += source[at + 2];
        }
      }
      const weight = toByte / ((bottom - top) * (right - left));
      rgb[to++] = red * weight + 0.5;
      rgb[to++] = green * weight + 0.5;
      rgb[to++] = blue * weight + 0.5;
    }
  }
  return { width, height, rgb, grey: picture.grey };
}

/** Whether no colour varies by more than 1% of the brightest value, so that dim 12-bit data is not blank. */
export function isBlank({ rgb }: Picture): boolean {
  const allowed = whiteOf(rgb) === 255 ? 2 : Math.max(rgb[0], rgb[1], rgb[2]) / 100;
  for (let at = 3; at < rgb.length; at++) {
    if (Math.abs(rgb[at] - rgb[at % 3]) > allowed) return false;
  }
  return true;
}

/** The difference over the contrast: 0 for equal pictures, about 1.4 or more for unrelated ones. */
export function distance(a: Signature, b: Signature): number {
  let difference = 0;
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < a.length; i++) {
    const mean = (a[i] + b[i]) / 2;
    difference += (a[i] - b[i]) ** 2;
    sum += mean;
    squares += mean * mean;
  }
  const contrast = squares - (sum * sum) / a.length;
  // Fine texture and noise average out to a flat signature, which says nothing either way.
  return contrast < 4 * a.length ? Number.POSITIVE_INFINITY : Math.sqrt(difference / contrast);
}

/** Pairs of indices within `limit` of each other. It compares only those that share a hash of some band. */
export function* alikePairs(signatures: Signature[], limit: number): Generator<[number, number]> {
  const buckets = new Map<number, number[]>();
  for (const [index, signature] of signatures.entries()) {
    const candidates = new Set<number>();
    for (let band = 0; band < BANDS; band++) {
      const key = bandHash(signature, band);
      const bucket = buckets.get(key) ?? [];
      for (const other of bucket.slice(-COMPARED_IN_BUCKET)) candidates.add(other);
      bucket.push(index);
      buckets.set(key, bucket);
    }
    for (const other of candidates) {
      if (distance(signature, signatures[other]) <= limit) yield [other, index];
    }
  }
}

/** Gives a search for those of `known` within `limit` of a sketch. It compares those that roughly share a row. */
export function sketchSearch(known: (string | undefined)[], limit: number): (sketch: string) => number[] {
  const rows = known.flatMap((sketch, index) => {
    if (!sketch) return [];
    const levels = levelsOf(sketch);
    return roughRows(levels).map((key) => ({ key, index, levels }));
  });
  const buckets = groupBy(rows, ({ key }) => key);
  return (sketch) => {
    const levels = levelsOf(sketch);
    return roughRows(levels)
      .flatMap((key) => buckets.get(key)?.slice(-COMPARED_IN_BUCKET) ?? [])
      .filter((other) => distance(levels, other.levels) <= limit)
      .map(({ index }) => index);
  };
}

function levelsOf(sketch: string): Uint8Array {
  const text = atob(sketch);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/** For each row, its number and the top four bits of its four levels. */
const roughRows = (levels: Uint8Array): number[] =>
  [0, 4, 8, 12].map((at) => [0, 1, 2, 3].reduce((key, x) => 16 * key + (levels[at + x] >> 4), at));

/** One bit for each of 16 pairs of distant cells: which of the two is brighter. */
function bandHash(signature: Signature, band: number): number {
  let hash = band;
  for (let bit = 0; bit < 16; bit++) {
    const cell = (band * 16 + bit) * 37;
    hash =
      hash * 2 + Number(signature[cell % signature.length] > signature[(cell * 3 + 101) % signature.length]);
  }
  return hash;
}
