// Only training with dropout keeps a picture's colours out of the last features. Otherwise dropout would shake
// those, and the map would show brightness as well as doubt. So it shakes only the features' local detail.
import * as tf from "@tensorflow/tfjs-core";
import { shuffle, unshuffle } from "../compute/rearrange";

/** How many cells away `detailOf` looks. */
export const DETAIL_REACH = 1;

/**
 * `features` less their local mean over the cells that `mask` keeps. An upsampler leaves a pattern in each cell,
 * so like is averaged with like.
 */
export function detailOf(features: tf.Tensor4D, density: number, mask?: tf.Tensor4D): tf.Tensor4D {
  const blur = (x: tf.Tensor4D) => tf.avgPool(x, 2 * DETAIL_REACH + 1, 1, "same");
  const cells = unshuffle(features, density, "crd");
  const means = mask
    ? tf.div<tf.Tensor4D>(blur(tf.mul(cells, mask)), tf.maximum(blur(mask), 1e-3))
    : blur(cells);
  return tf.sub(features, shuffle(means, density));
}
