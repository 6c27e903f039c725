// The layer operations other than convolutions, activations and rearrangements. All take [n, h, w, channels].
import * as tf from "@tensorflow/tfjs-core";
import { growTo } from "./convolution";
import { kernels } from "./kernels";
import { differentiable } from "./tape";
import { type Term, term } from "./term";

/** PyTorch's default. */
const BATCH_NORM_EPSILON = 1e-5;
const LOWEST_FLOAT = -3e38;

const compute = (formula: Term) => kernels().map([formula])[0] as tf.Tensor4D;
const sum = (shape: number[], ...terms: Term[]) => kernels().map([], { terms, shape });

export function affine(x: tf.Tensor4D, gains: readonly number[], offsets: readonly number[]): tf.Tensor4D {
  const perChannel = (list: readonly number[]) =>
    list.length === 1
      ? list[0]
      : tf.tensor1d(Array.from({ length: x.shape[3] }, (_, c) => list[c % list.length]));
  return differentiable(
    { x },
    () => compute(term(x).mul(perChannel(gains)).add(perChannel(offsets))),
    (dy) => ({ x: () => compute(term(dy).mul(perChannel(gains))) }),
  );
}

/** `gate` has the shape of `x`, or is [n, 1, 1, channels]. */
export function multiply(x: tf.Tensor4D, gate: tf.Tensor4D): tf.Tensor4D {
  return differentiable(
    { x, gate },
    (save) => {
      save([x, gate]);
      return compute(term(x).mul(gate));
    },
    (dy, [savedX, savedGate]) => ({
      x: () => compute(term(dy).mul(savedGate)),
      gate: () =>
        gate.size === x.size ? compute(term(dy).mul(savedX)) : sum(gate.shape, term(dy).mul(savedX))[0],
    }),
  );
}

export function globalMean(x: tf.Tensor4D): tf.Tensor4D {
  const [n, h, w, c] = x.shape;
  const everywhere = { sides: x.shape, strides: [c, 0, 0, 1] };
  return differentiable(
    { x },
    () => sum([n, 1, 1, c], term(x).div(h * w))[0] as tf.Tensor4D,
    (dy) => ({ x: () => kernels().gather(compute(term(dy).div(h * w)), everywhere) }),
  );
}

export function maxPool(x: tf.Tensor4D, kernel: number, stride: number, roundUp: boolean): tf.Tensor4D {
  const covered = (side: number) => (roundUp ? kernel + stride * Math.ceil((side - kernel) / stride) : side);
  const sides = [covered(x.shape[1]), covered(x.shape[2])];
  const window = { filterSize: kernel, strides: stride, pad: "valid" };
  const gradient = (dy: tf.Tensor4D, input: tf.Tensor4D) =>
    tf.engine().runKernel(tf.MaxPoolGrad, { dy, input, output: dy }, window) as tf.Tensor4D;
  return differentiable(
    { x },
    (save) => {
      const padded = growTo(x, 1, sides, LOWEST_FLOAT);
      save([padded]);
      return tf.maxPool(padded, kernel, stride, "valid");
    },
    (dy, [padded]) => ({ x: () => tf.slice(gradient(dy, padded), [0, 0, 0, 0], x.shape) }),
  );
}

export function batchNorm(x: tf.Tensor4D, weight: tf.Tensor, bias: tf.Tensor): tf.Tensor4D {
  const count = x.size / weight.size;
  const deviation = (variance: tf.Tensor) => term(variance).add(BATCH_NORM_EPSILON).sqrt();
  return differentiable(
    { x, weight, bias },
    (save) => {
      const [mean] = sum(weight.shape, term(x).div(count));
      const centred = term(x).sub(mean);
      const [variance] = sum(weight.shape, centred.mul(centred).div(count));
      save([x, weight, mean, variance]);
      return compute(centred.div(deviation(variance)).mul(weight).add(bias));
    },
    (dy, [savedX, savedWeight, mean, variance]) => {
      const normal = term(savedX).sub(mean).div(deviation(variance));
      const [dBias, dWeight] = sum(weight.shape, term(dy), normal.mul(dy));
      const projected = term(dy).sub(normal.mul(dWeight).add(dBias).div(count));
      return {
        x: () => compute(projected.mul(savedWeight).div(deviation(variance))),
        weight: () => dWeight,
        bias: () => dBias,
      };
    },
  );
}

export function dropout(x: tf.Tensor4D, seed: tf.Tensor, salt: number, rate: number): tf.Tensor4D {
  return differentiable(
    { x },
    (save) => {
      save([seed]);
      return kernels().dropout(x, seed, salt, rate) as tf.Tensor4D;
    },
    (dy, [savedSeed]) => ({ x: () => kernels().dropout(dy, savedSeed, salt, rate) }),
  );
}
