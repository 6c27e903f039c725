// How well a map puts a picture's pixels in the order of their true error.

import { luma } from "../image/luma";
import type { Picture, Plane, Size } from "../image/picture";
import { resizePlane } from "../image/resize";
import { sobel } from "./sobel";

/** Larger pictures are sampled, which leaves the correlation within about 0.005. */
const MOST_SAMPLES = 2 ** 18;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const SPARSIFICATION_STEPS = 20;

export interface Ranking {
  /** Spearman's, with tied values at their mean rank. 0 when the map or the error is constant. */
  correlation: number;
  /** Entry k is the mean error that remains after the highest-ranked k/20 of the pixels are removed. */
  sparsification: number[];
}

/** One pixel from each run of equal length, at places that do not fall in step with the rows. */
function sample(values: ArrayLike<number>): Float32Array {
  const count = Math.min(values.length, MOST_SAMPLES);
  const picked = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    picked[i] = values[Math.floor(((i + ((i * GOLDEN_RATIO) % 1)) * values.length) / count)];
  }
  return picked;
}

/** Each value's tie group: the places first ≤ place < end that it shares with its equals in rising order. */
function tieGroups(values: Float32Array): { first: Int32Array; end: Int32Array } {
  const sorted = values.toSorted();
  const groupEnds = new Int32Array(sorted.length);
  for (let place = sorted.length - 1; place >= 0; place--) {
    groupEnds[place] = sorted[place] === sorted[place + 1] ? groupEnds[place + 1] : place + 1;
  }
  const first = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    let [low, high] = [0, sorted.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sorted[middle] < values[i]) low = middle + 1;
      else high = middle;
    }
    first[i] = low;
  }
  return { first, end: first.map((place) => groupEnds[place]) };
}

type TieGroups = ReturnType<typeof tieGroups>;

function spearman(a: TieGroups, b: TieGroups): number {
  const count = a.first.length;
  let [both, squaresA, squaresB] = [0, 0, 0];
  for (let i = 0; i < count; i++) {
    // Twice the rank's distance from the middle.
    const x = a.first[i] + a.end[i] - count;
    const y = b.first[i] + b.end[i] - count;
    both += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return squaresA > 0 && squaresB > 0 ? both / Math.sqrt(squaresA * squaresB) : 0;
}

/** Tied pixels count with their mean error, as if they were removed in a random order. */
function sparsification({ first, end }: TieGroups, errors: Float32Array): number[] {
  const count = errors.length;
  const changes = new Float64Array(count + 1);
  for (let i = 0; i < count; i++) {
    const share = errors[i] / (end[i] - first[i]);
    changes[first[i]] += share;
    changes[end[i]] -= share;
  }
  const totals = new Float64Array(count + 1);
  for (let place = 0, error = 0; place < count; place++) {
    error += changes[place];
    totals[place + 1] = totals[place] + error;
  }
  return Array.from({ length: SPARSIFICATION_STEPS }, (_, step) => {
    const kept = count - Math.floor((step * count) / SPARSIFICATION_STEPS);
    return totals[kept] / kept;
  });
}

/** A function that ranks any map of the same size against `error`. Given `error` itself, it gives the best case. */
export function rankAgainst(error: Plane): (map: Plane<ArrayLike<number>>) => Ranking {
  const errors = sample(error.values);
  const errorGroups = tieGroups(errors);
  return (map) => {
    const groups = map === error ? errorGroups : tieGroups(sample(map.values));
    return { correlation: spearman(groups, errorGroups), sparsification: sparsification(groups, errors) };
  };
}

/** Entry t is the mean error above level t of the EUM over that of the rest; null where that is undefined. */
export function hardToEasyRatios(
  { values: levels }: Plane<Uint8Array>,
  { values: errors }: Plane,
): (number | null)[] {
  const [pixels, sums] = [new Float64Array(256), new Float64Array(256)];
  for (let i = 0; i < levels.length; i++) {
    pixels[levels[i]]++;
    sums[levels[i]] += errors[i];
  }
  const total = sums.reduce((sum, each) => sum + each);
  let [easyPixels, easySum] = [0, 0];
  return Array.from(pixels, (count, level) => {
    easyPixels += count;
    easySum += sums[level];
    const hardPixels = levels.length - easyPixels;
    return hardPixels > 0 && easySum > 0 ? (total - easySum) / hardPixels / (easySum / easyPixels) : null;
  });
}

/** The baseline that needs no network: the strength of the input's Sobel gradient, enlarged to `size`. */
export function edgeMap(input: Picture, size: Size): Plane {
  const { gx, gy } = sobel(luma(input));
  const values = gx.map((x, i) => Math.sqrt(x * x + gy[i] * gy[i]));
  return resizePlane({ width: input.width, height: input.height, values }, size);
}
