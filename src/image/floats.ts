import { type Picture, type Size, whiteOf } from "./picture";
import { samplesLike } from "./samples";

export class NotFiniteError extends Error {
  override name = "NotFiniteError";
  override message = "The network's output is not finite. Its weights are damaged or have diverged.";
}

/** [height, width, 3] in 0..1. */
export function toFloats({ rgb }: Picture): Float32Array {
  const white = whiteOf(rgb);
  const values = new Float32Array(rgb.length);
  for (let i = 0; i < rgb.length; i++) values[i] = rgb[i] / white;
  return values;
}

/**
 * values: [height, width, 3] in 0..1 → an opaque picture, clamped and rounded to the depth of `like`.
 * If `like` is grey, so is the result: each pixel is the mean of its three values.
 */
export function fromFloats(values: Float32Array, { width, height }: Size, like: Picture): Picture {
  const white = whiteOf(like.rgb);
  const rgb = samplesLike(like.rgb, width * height * 3);
  const levels = like.grey ? greyed(values) : values;
  // Zero, unless any value is not finite.
  let poison = 0;
  for (let i = 0; i < rgb.length; i++) {
    poison += 0 * levels[i];
    rgb[i] = Math.min(Math.max(levels[i] * white + 0.5, 0), white);
  }
  if (poison !== 0) throw new NotFiniteError();
  return { width, height, rgb, grey: like.grey };
}

function greyed(values: Float32Array): Float32Array {
  const means = new Float32Array(values.length);
  for (let i = 0; i < values.length; i += 3) {
    means[i] = means[i + 1] = means[i + 2] = (values[i] + values[i + 1] + values[i + 2]) / 3;
  }
  return means;
}
