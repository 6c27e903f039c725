import type * as tf from "@tensorflow/tfjs-core";
import { type Finish, kernels } from "./kernels";
import { differentiable } from "./tape";
import { type Term, term } from "./term";

export const slopeTensor = (slope: Finish["slope"]): tf.Tensor | undefined =>
  typeof slope === "number" ? undefined : slope;

/**
 * The gradients of gain · activation(sum), where the sum includes a bias, in one pass over the features.
 * Unless the slope is learnt, only the sign of `sum` matters.
 */
export function activationGradients(dy: tf.Tensor4D, sum: tf.Tensor, { bias, slope, gain = 1 }: Finish) {
  const scaled = term(dy).mul(gain);
  const positive = term(sum).step();
  const dSum = slope === undefined ? scaled : scaled.mul(positive.choose(1, slope));
  const unchanged = slope === undefined && gain === 1;

  const sums: Term[] = bias ? [dSum] : [];
  if (slopeTensor(slope)) sums.push(scaled.mul(sum).mul(term(1).sub(positive)));
  const results = kernels().map(unchanged ? [] : [dSum], { terms: sums, shape: [dy.shape[3]] });
  if (unchanged) results.unshift(dy);
  return { dSum: results[0] as tf.Tensor4D, dBias: results[1], dSlope: results[results.length - 1] };
}

/** ReLU, leaky ReLU or PReLU, where no convolution takes it in. */
export function activate(x: tf.Tensor4D, slope: number | tf.Tensor): tf.Tensor4D {
  const learnt = slopeTensor(slope);
  return differentiable(
    { x, learnt },
    (save) => {
      save(learnt ? [x, learnt] : [x]);
      return kernels().map([term(x).mul(term(x).step().choose(1, slope))])[0] as tf.Tensor4D;
    },
    (dy, [sum, savedSlope]) => {
      const { dSum, dSlope } = activationGradients(dy, sum, { slope: savedSlope ?? slope });
      return { x: () => dSum, learnt: () => dSlope };
    },
  );
}
