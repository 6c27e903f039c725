import type { Picture } from "../image/picture";
import { type Protocol, planesToCompare } from "./protocol";
import { mean } from "./statistics";

/** In dB; infinite for equal pictures. */
export function psnr(picture: Picture, reference: Picture, protocol: Protocol): number {
  const errors = planesToCompare(picture, reference, protocol).map(([a, b]) =>
    meanSquaredError(a.values, b.values),
  );
  return 10 * Math.log10(255 ** 2 / mean(errors));
}

function meanSquaredError(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) {
    const difference = a[i] - b[i];
    sum += difference * difference;
  }
  return sum / a.length;
}
