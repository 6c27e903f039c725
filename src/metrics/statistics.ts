// Whether a difference between two arms of a study is more than the noise between seeds.

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The sample standard deviation; 0 where the values are all equal, as a single one is. */
export function deviation(values: readonly number[]): number {
  if (values.every((value) => value === values[0])) return 0;
  const centre = mean(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1));
}

export interface Spread {
  mean: number;
  lowest: number;
  highest: number;
}

/** One point of a curve, over its seeds. */
export const spread = (values: readonly number[]): Spread => ({
  mean: mean(values),
  lowest: Math.min(...values),
  highest: Math.max(...values),
});

export interface Difference {
  /** The mean of arm − baseline. */
  delta: number;
  /** The 95% interval. Null with one seed, or when a difference is infinite. */
  low: number | null;
  high: number | null;
  /** Whether there is an interval and it leaves out 0. */
  clear: boolean;
}

/** Student's paired t interval. Both lists hold one score per seed, in the same order. */
export function pairedDifference(arm: readonly number[], baseline: readonly number[]): Difference {
  if (arm.length !== baseline.length || arm.length === 0) {
    throw new Error(
      `Arms with ${arm.length} and ${baseline.length} scores cannot be paired. Run the same seeds in both.`,
    );
  }
  // Two infinite PSNRs are equally good, although their difference is NaN.
  const differences = arm.map((score, seed) => (score === baseline[seed] ? 0 : score - baseline[seed]));
  const delta = mean(differences);
  const seeds = differences.length;
  if (seeds < 2 || !Number.isFinite(delta)) return { delta, low: null, high: null, clear: false };
  const margin = (criticalT(seeds - 1) * deviation(differences)) / Math.sqrt(seeds);
  return { delta, low: delta - margin, high: delta + margin, clear: Math.abs(delta) > margin };
}

/** The t that |T| stays below 95% of the time, by bisection on the angle atan(t/√freedom). */
function criticalT(freedom: number): number {
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-14) {
    const middle = (low + high) / 2;
    if (centralProbability(middle, freedom) < 0.95) low = middle;
    else high = middle;
  }
  return Math.sqrt(freedom) * Math.tan(low);
}

/** Exact for whole degrees of freedom: Abramowitz and Stegun, 26.7.3 and 26.7.4. */
function centralProbability(angle: number, freedom: number): number {
  const odd = freedom % 2;
  let series = 0;
  for (let power = odd, term = Math.cos(angle) ** odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}
