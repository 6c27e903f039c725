import * as tf from "@tensorflow/tfjs-core";
import { activationGradients, slopeTensor } from "./activation";
import { type Finish, type Geometry, kernels } from "./kernels";
import { permute, shuffle } from "./rearrange";
import { differentiable, isTaping } from "./tape";

/** x: [n, h, w, in], filter: [kernel, kernel, in/groups, out] → gain · activation(x ∗ filter + bias) + residual. */
export function convolve(
  x: tf.Tensor4D,
  filter: tf.Tensor4D,
  geometry: Geometry,
  finish: Finish,
): tf.Tensor4D {
  const { bias, slope, gain = 1, residual } = finish;
  const learnt = slopeTensor(slope);
  // The gradient needs the sign of the activation's input, which the output often shows.
  const outputTells =
    slope === undefined || (typeof slope === "number" && slope >= 0 && gain > 0 && !residual);
  const keepSum = isTaping() && !outputTells;

  return differentiable(
    { x, filter, bias, learnt, residual },
    (save) => {
      const [y, sum = y] = kernels().convolve(x, filter, geometry, finish, keepSum);
      save([x, filter, ...(slope === undefined ? [] : [sum]), ...(learnt ? [learnt] : [])]);
      return y;
    },
    (dy, [input, taps, sum = dy, savedSlope]) => {
      const { dSum, dBias, dSlope } = activationGradients(dy, sum, {
        bias,
        gain,
        slope: savedSlope ?? slope,
      });
      return {
        x: () => inputGradient(dSum, taps, geometry, x.shape),
        filter: () => kernels().filterGradient(input, dSum, geometry),
        bias: () => dBias,
        learnt: () => dSlope,
        // The tape disposes of the gradients that it adds up, so each input gets a handle of its own.
        residual: () => tf.clone(dy),
      };
    },
  );
}

/** A strided convolution is a plain one on the unshuffled input, so its gradient multiplies no zeros. */
function inputGradient(
  dy: tf.Tensor4D,
  filter: tf.Tensor4D,
  geometry: Geometry,
  shape: number[],
): tf.Tensor4D {
  const { kernel, stride, padding, groups } = geometry;
  if (stride === 1) return kernels().inputGradient(dy, filter, geometry);

  const [, , inputs, outputs] = filter.shape;
  const cells = Math.ceil(kernel / stride);
  const whole = growTo(filter, 0, [cells * stride, cells * stride]);
  const sides = [cells, stride, cells, stride, inputs, outputs];
  const unshuffled = permute(whole, sides, [0, 2, 4, 1, 3, 5], [cells, cells, inputs * stride ** 2, outputs]);
  const plain = { kernel: cells, stride: 1, padding: 0, groups };
  const padded = shuffle(kernels().inputGradient(dy, unshuffled, plain), stride);
  const reaching = growTo(padded, 1, [shape[1] + padding, shape[2] + padding]);
  return tf.slice(reaching, [0, padding, padding, 0], shape);
}

/** Appends `value` along two neighbouring axes until they are at least `sides` long. */
export function growTo(x: tf.Tensor4D, firstAxis: number, sides: number[], value = 0): tf.Tensor4D {
  const extra = x.shape.map((side, axis) => Math.max(0, (sides[axis - firstAxis] ?? 0) - side));
  const paddings = extra.map((after): [number, number] => [0, after]);
  return extra.some(Boolean) ? tf.pad(x, paddings, value) : x;
}
