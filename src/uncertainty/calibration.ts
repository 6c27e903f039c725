// The EUM is relative to each picture's maximum, so a strange picture looks as safe as a familiar one.
// A calibration turns the deviation into the error to expect, on one scale for all pictures.

import type { Pair } from "../datasets/dataset";
import type { Plane } from "../image/picture";
import { residualMap } from "../metrics/residual";
import type { ModelFile } from "../weights/model-file";
import type { MapOptions, UncertaintyMapper } from "./monte-carlo";

/** The points of a curve that never falls, in grey levels. The deviations rise strictly. */
export type Calibration = NonNullable<ModelFile["calibration"]>;

/** Deviations are binned by their logarithm, from 2^LOWEST_OCTAVE up. */
const BINS_PER_OCTAVE = 4;
const LOWEST_OCTAVE = -8;
const BINS = 18 * BINS_PER_OCTAVE;
/** A point of the curve rests on at least this many pixels. */
const FEWEST_PIXELS = 200;

/** Sums over the pixels of one or more bins. */
interface Pool {
  pixels: number;
  deviation: number;
  error: number;
}

/** Collects pixels in constant memory, and fits the mean error at each deviation. */
export class CalibrationFit {
  private readonly bins: Pool[] = Array.from({ length: BINS }, () => ({ pixels: 0, deviation: 0, error: 0 }));

  add(deviation: Plane, error: Plane): void {
    for (let i = 0; i < deviation.values.length; i++) {
      const place = Math.floor((Math.log2(deviation.values[i]) - LOWEST_OCTAVE) * BINS_PER_OCTAVE);
      const bin = this.bins[Math.max(0, Math.min(BINS - 1, place))];
      bin.pixels++;
      bin.deviation += deviation.values[i];
      bin.error += error.values[i];
    }
  }

  /** Isotonic regression, by pooling neighbours that are out of order or too small. */
  curve(): Calibration {
    const pools: Pool[] = [];
    const meanError = ({ error, pixels }: Pool) => error / pixels;
    const belongsWith = (lower: Pool, upper: Pool) =>
      Math.min(lower.pixels, upper.pixels) < FEWEST_PIXELS || meanError(lower) >= meanError(upper);
    for (const bin of this.bins.filter(({ pixels }) => pixels > 0)) {
      const pool = { ...bin };
      while (pools.length > 0 && belongsWith(pools[pools.length - 1], pool)) {
        const [lower] = pools.splice(-1);
        pool.pixels += lower.pixels;
        pool.deviation += lower.deviation;
        pool.error += lower.error;
      }
      pools.push(pool);
    }
    return {
      deviations: pools.map(({ deviation, pixels }) => deviation / pixels),
      errors: pools.map(meanError),
    };
  }
}

/** Fits a model's calibration on pairs that it was not trained on. */
export async function calibrate(
  mapper: UncertaintyMapper,
  pairs: Iterable<Pair> | AsyncIterable<Pair>,
  options: Omit<MapOptions, "onProgress"> = {},
): Promise<Calibration> {
  const fit = new CalibrationFit();
  for await (const { input, target } of pairs) {
    const { deviation } = await mapper.map(input, target, options);
    fit.add(deviation, residualMap(await mapper.restore(input, target, options), target));
  }
  return fit.curve();
}

/**
 * The absolute error to expect at each pixel, in grey levels. Outside the curve it is in proportion to the
 * deviation, so a picture that unsettles the model more than any validation picture did also scores higher.
 */
export function expectedError({ width, height, values }: Plane, { deviations, errors }: Calibration): Plane {
  const last = deviations.length - 1;
  if (last < 0 || errors.length !== deviations.length) {
    throw new Error("The model's calibration is damaged. Train the model again, or use the relative map.");
  }
  const expected = new Float32Array(values.length);
  // Neighbouring pixels are alike, so each search starts where the one before ended.
  let upper = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = values[i];
    while (upper <= last && deviations[upper] < deviation) upper++;
    while (upper > 0 && deviations[upper - 1] >= deviation) upper--;
    if (upper === 0 || upper > last) {
      const end = Math.min(upper, last);
      expected[i] = deviations[end] > 0 ? (errors[end] * deviation) / deviations[end] : errors[end];
    } else {
      const along = (deviation - deviations[upper - 1]) / (deviations[upper] - deviations[upper - 1]);
      expected[i] = errors[upper - 1] + along * (errors[upper] - errors[upper - 1]);
    }
  }
  return { width, height, values: expected };
}
