// The tensors that an exported graph holds: a model's weights, and what its other operations need.
import type { Node } from "../models/layers";
import type { Weights, WeightTensor } from "../models/parameters";

export function weightOf(weights: Weights, name: string): WeightTensor {
  const tensor = weights.get(name);
  if (!tensor) throw new Error(`The model has no tensor "${name}".`);
  return tensor;
}

/** An affine node's gains or offsets, one for each channel. */
export const perChannel = (list: readonly number[], channels: number): Float32Array =>
  Float32Array.from({ length: channels }, (_, channel) => list[channel % list.length]);

/** With a stride as large as its kernel, this filter of ones and zeros unshuffles, in either order. */
export function unshuffleFilter({ channels, factor, order }: Node & { op: "unshuffle" }): WeightTensor {
  const taps = factor ** 2;
  const inputs = channels / taps;
  const values = new Float32Array(channels * inputs * taps);
  for (let input = 0; input < inputs; input++) {
    for (let tap = 0; tap < taps; tap++) {
      const output = order === "crd" ? input * taps + tap : tap * inputs + input;
      values[(output * inputs + input) * taps + tap] = 1;
    }
  }
  return { shape: [channels, inputs, factor, factor], values };
}
