// Only training with dropout keeps a picture's colours out of the last features. Otherwise dropout would shake
// those, and the map would show brightness as well as doubt. So it shakes only the features' local detail.
import * as tf from "@tensorflow/tfjs-core";
import { shuffle, unshuffle } from "../compute/rearrange";

/** How many cells away `detailOf` looks. */
export const DETAIL_REACH = 1;

/** `features` less their local mean. An upsampler leaves a pattern in each cell, so like is averaged with like. */
export function detailOf(features: tf.Tensor4D, density: number): tf.Tensor4D {
  const means = tf.avgPool(unshuffle(features, density, "crd"), 2 * DETAIL_REACH + 1, 1, "same");
  return tf.sub(features, shuffle(means, density));
}
