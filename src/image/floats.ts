import { type Picture, type Size, whiteOf } from "./picture";
import { samplesLike } from "./samples";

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
  const level = (value: number) => {
    if (!Number.isFinite(value)) {
      throw new Error("The network's output is not finite. Its weights are damaged or have diverged.");
    }
    return value <= 0 ? 0 : value >= 1 ? white : Math.floor(value * white + 0.5);
  };
  if (like.grey) {
    for (let i = 0; i < rgb.length; i += 3) {
      rgb[i] = rgb[i + 1] = rgb[i + 2] = level((values[i] + values[i + 1] + values[i + 2]) / 3);
    }
  } else {
    for (let i = 0; i < rgb.length; i++) rgb[i] = level(values[i]);
  }
  return { width, height, rgb, grey: like.grey };
}
