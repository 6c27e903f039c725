// In a network that does not add its input to its output, the last features carry the colours. Dropout would
// shake those, and the map would show brightness. So there it shakes only the features' local detail.
import * as tf from "@tensorflow/tfjs-core";
import { shuffle, unshuffle } from "../compute/rearrange";
import { interpret } from "../models/graph";
import type { Node } from "../models/layers";

/** How many cells away `detailOf` looks. */
export const DETAIL_REACH = 1;

/** Whether a way leads from the input to `image` through no convolution. */
export function addsInput(image: Node): boolean {
  const carries = interpret<boolean>(
    [image],
    ({ op }, inputs) => op === "input" || (op !== "conv" && inputs.includes(true)),
  );
  return carries.get(image) === true;
}

/** `features` less their local mean. An upsampler leaves a pattern in each cell, so like is averaged with like. */
export function detailOf(features: tf.Tensor4D, density: number): tf.Tensor4D {
  const means = tf.avgPool(unshuffle(features, density, "crd"), 2 * DETAIL_REACH + 1, 1, "same");
  return tf.sub(features, shuffle(means, density));
}
