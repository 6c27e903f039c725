// Fits an asymmetric generalised Gaussian by its moments (Lasmar, Stitou and Berthoumieu, 2009).

export interface Fit {
  shape: number;
  mean: number;
  /** The scales of the two sides: NaN for a side that has no values. */
  left: number;
  right: number;
}

/** Stirling's series, once Γ(x) = Γ(x + 1)/x has moved x to where the series is good to ten digits. */
function gamma(x: number): number {
  if (x < 10) return gamma(x + 1) / x;
  const correction = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return Math.sqrt((2 * Math.PI) / x) * (x / Math.E) ** x * Math.exp(correction);
}

/** (mean |v|)² / mean v² for a shape. It rises with the shape. */
const momentRatio = (shape: number) => gamma(2 / shape) ** 2 / (gamma(1 / shape) * gamma(3 / shape));

/** Of 0.2, 0.201, …, 10, as NIQE's own code has it. NaN gives the first, as it does there. */
function nearestShape(ratio: number): number {
  let [low, high] = [200, 10_000];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (momentRatio(middle / 1000) < ratio) low = middle;
    else high = middle;
  }
  return (momentRatio(high / 1000) - ratio < ratio - momentRatio(low / 1000) ? high : low) / 1000;
}

export function fitGeneralisedGaussian(values: Float64Array): Fit {
  let [negatives, positives, negativeSquares, positiveSquares, magnitudes] = [0, 0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    magnitudes += Math.abs(value);
    if (value < 0) {
      negatives++;
      negativeSquares += value * value;
    } else if (value > 0) {
      positives++;
      positiveSquares += value * value;
    }
  }
  const deviations = [Math.sqrt(negativeSquares / negatives), Math.sqrt(positiveSquares / positives)];
  const skew = deviations[0] / deviations[1];
  const ratio = magnitudes ** 2 / (values.length * (negativeSquares + positiveSquares));
  const shape = nearestShape((ratio * (skew ** 3 + 1) * (skew + 1)) / (skew ** 2 + 1) ** 2);
  const [left, right] = deviations.map(
    (deviation) => deviation * Math.sqrt(gamma(1 / shape) / gamma(3 / shape)),
  );
  return { shape, left, right, mean: ((right - left) * gamma(2 / shape)) / gamma(1 / shape) };
}
