// MATLAB's `imresize`, which made the LR pictures of DIV2K and of the benchmark sets.

import { type Picture, type Plane, type Samples, type Size, whiteOf } from "./picture";
import { reshape, samplesLike } from "./samples";

/** Bicubic, antialiased when it shrinks. As in MATLAB, samples are rounded after the height and after the width. */
export const resizeBicubic = (picture: Picture, size: Size): Picture =>
  reshape(picture, size, (samples, channels) => {
    const resized = samplesLike(samples, size.width * size.height * channels);
    const white = whiteOf(samples);
    resample(samples, picture, resized, size, channels, (row) => roundRow(row, white));
    return resized;
  });

/** The same filter with no rounding or clamping. */
export function resizePlane(plane: Plane, { width, height }: Size): Plane {
  const values = new Float32Array(width * height);
  resample(plane.values, plane, values, { width, height }, 1);
  return { width, height, values };
}

export function enlargeNearest(picture: Picture, factor: number): Picture {
  if (factor === 1) return picture;
  const size = { width: picture.width * factor, height: picture.height * factor };
  return reshape(picture, size, (samples, channels) => {
    const row = size.width * channels;
    const enlarged = samplesLike(samples, size.height * row);
    for (let y = 0, from = 0; y < size.height; y += factor) {
      const start = y * row;
      for (let to = start; to < start + row; from += channels) {
        for (let copy = 0; copy < factor; copy++) {
          for (let channel = 0; channel < channels; channel++) enlarged[to++] = samples[from + channel];
        }
      }
      for (let copy = 1; copy < factor; copy++) enlarged.copyWithin(start + copy * row, start, start + row);
    }
    return enlarged;
  });
}

/** Output i is the sum of `weights[k] · input[offsets[k]]` over the `taps` values of k from i · taps. */
interface Filter {
  /** A multiple of 4, so that loops can be unrolled. */
  taps: number;
  offsets: Int32Array;
  weights: Float64Array;
}

function cubic(distance: number): number {
  const t = Math.abs(distance);
  if (t <= 1) return 1.5 * t ** 3 - 2.5 * t ** 2 + 1;
  return t < 2 ? -0.5 * t ** 3 + 2.5 * t ** 2 - 4 * t + 2 : 0;
}

/** `stride` is the distance between neighbours along the axis. */
function bicubicFilter(from: number, to: number, stride: number): Filter {
  const factor = to / from;
  const narrowing = Math.min(factor, 1);
  const taps = 4 * Math.ceil(from / to);
  const offsets = new Int32Array(to * taps);
  const weights = new Float64Array(to * taps);
  for (let i = 0; i < to; i++) {
    const centre = (i + 0.5) / factor - 0.5;
    const first = Math.floor(centre) - taps / 2 + 1;
    let total = 0;
    for (let tap = 0; tap < taps; tap++) {
      offsets[i * taps + tap] = mirror(first + tap, from) * stride;
      weights[i * taps + tap] = narrowing * cubic(narrowing * (centre - first - tap));
      total += weights[i * taps + tap];
    }
    for (let tap = 0; tap < taps; tap++) weights[i * taps + tap] /= total;
  }
  return { taps, offsets, weights };
}

/** Reflects about the edge, repeating the edge pixel: −1 → 0. */
export function mirror(index: number, length: number): number {
  const folded = (index < 0 ? -index - 1 : index) % (2 * length);
  return folded < length ? folded : 2 * length - 1 - folded;
}

type Values = Samples | Float32Array;

/** Makes one output row at a time, so it needs no picture in between. */
function resample(
  source: Values,
  from: Size,
  target: Values,
  to: Size,
  channels: number,
  finishRow?: (row: Float64Array) => void,
): void {
  const vertical = bicubicFilter(from.height, to.height, from.width * channels);
  const horizontal = bicubicFilter(from.width, to.width, channels);
  const between = new Float64Array(from.width * channels);
  const row = new Float64Array(to.width * channels);
  for (let y = 0; y < to.height; y++) {
    blendRows(source, vertical, y, between);
    finishRow?.(between);
    blendColumns(between, horizontal, channels, row);
    finishRow?.(row);
    target.set(row, y * row.length);
  }
}

function blendRows(source: Values, { taps, offsets, weights }: Filter, y: number, row: Float64Array): void {
  row.fill(0);
  for (let k = y * taps; k < (y + 1) * taps; k += 4) {
    const [a, b, c, d] = [offsets[k], offsets[k + 1], offsets[k + 2], offsets[k + 3]];
    const [wa, wb, wc, wd] = [weights[k], weights[k + 1], weights[k + 2], weights[k + 3]];
    for (let x = 0; x < row.length; x++) {
      row[x] = row[x] + wa * source[a + x] + wb * source[b + x] + wc * source[c + x] + wd * source[d + x];
    }
  }
}

function blendColumns(source: Float64Array, filter: Filter, channels: number, row: Float64Array): void {
  const { taps, offsets, weights } = filter;
  for (let first = 0, to = 0; to < row.length; first += taps) {
    for (let channel = 0; channel < channels; channel++) {
      let sum = 0;
      for (let k = first; k < first + taps; k += 4) {
        sum += weights[k] * source[offsets[k] + channel];
        sum += weights[k + 1] * source[offsets[k + 1] + channel];
        sum += weights[k + 2] * source[offsets[k + 2] + channel];
        sum += weights[k + 3] * source[offsets[k + 3] + channel];
      }
      row[to++] = sum;
    }
  }
}

/** Halves go up, as in MATLAB. */
function roundRow(row: Float64Array, white: number): void {
  for (let x = 0; x < row.length; x++) {
    const value = row[x];
    row[x] = value <= 0 ? 0 : value >= white ? white : (value + 0.5) | 0;
  }
}
