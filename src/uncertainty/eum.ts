// The epistemic uncertainty map (EUM) of the EU-DC paper, and its split into hard and easy pixels.

import type { Plane } from "../image/picture";
import { otsuThreshold } from "./otsu";

const LEVELS = 256;

export interface Eum {
  /** The variance over the picture's largest, in 0..255. */
  eum: Plane<Uint8Array>;
  /** How many pixels have each of the 256 levels. */
  histogram: number[];
  /** Otsu's. Pixels above it are hard. */
  threshold: number;
  hardShare: number;
}

/** `deviation` is that of a whole picture, because the map is relative to its maximum. */
export function toEum({ width, height, values }: Plane): Eum {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > largest) largest = values[i];
  const gain = largest > 0 ? (LEVELS - 1) / largest ** 2 : 0;
  const levels = new Uint8Array(values.length);
  const histogram = new Array<number>(LEVELS).fill(0);
  for (let i = 0; i < values.length; i++) {
    levels[i] = values[i] * values[i] * gain + 0.5;
    histogram[levels[i]]++;
  }
  const threshold = otsuThreshold(histogram);
  const hard = histogram.slice(threshold + 1).reduce((sum, count) => sum + count, 0);
  return { eum: { width, height, values: levels }, histogram, threshold, hardShare: hard / values.length };
}

/** 1 where the map is above `threshold`, else 0. */
export function hardMap({ width, height, values }: Plane<Uint8Array>, threshold: number): Plane<Uint8Array> {
  const hard = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) hard[i] = values[i] > threshold ? 1 : 0;
  return { width, height, values: hard };
}

/** All the EUM's levels, raised by the power that puts the hard pixels above 127. Most would lie near 0 without it. */
export function softMap({ width, height, values }: Plane<Uint8Array>, threshold: number): Plane<Uint8Array> {
  const power = Math.log(0.5) / Math.log(Math.min(threshold + 0.5, 254.5) / 255);
  const levels = Uint8Array.from({ length: 256 }, (_, level) => Math.round(255 * (level / 255) ** power));
  return { width, height, values: values.map((level) => levels[level]) };
}
