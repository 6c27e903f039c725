// Convolutions on XNNPACK. tfjs has no filter gradient there, so both gradients are forward convolutions.
import * as tf from "@tensorflow/tfjs-core";
import type { Finish, Geometry, Kernels } from "../kernels";
import { permute, sliceChannels } from "../rearrange";
import { concat, gather } from "./loops";

const around = (size: number): tf.backend_util.ExplicitPadding => [
  [0, 0],
  [size, size],
  [size, size],
  [0, 0],
];

/** XNNPACK takes no groups through tfjs. `part` cuts the group's channels out of a tensor. */
function byGroup(
  groups: number,
  compute: (part: <T extends tf.Tensor>(whole: T) => T) => tf.Tensor4D,
): tf.Tensor4D {
  if (groups === 1) return tf.tidy(() => compute((whole) => whole));
  const computeGroup = (group: number) =>
    compute((whole) => {
      const width = whole.shape[whole.rank - 1] / groups;
      return sliceChannels(whole, group * width, width);
    });
  return tf.tidy(() => concat(Array.from({ length: groups }, (_, group) => computeGroup(group))));
}

function activate(sum: tf.Tensor4D, slope: Finish["slope"]): tf.Tensor4D {
  if (slope === undefined) return sum;
  return tf.prelu(
    sum,
    typeof slope === "number" ? tf.fill<tf.Rank.R1>([sum.shape[3]], slope) : slope,
  ) as tf.Tensor4D;
}

function convolve(x: tf.Tensor4D, filter: tf.Tensor4D, geometry: Geometry, finish: Finish, keepSum: boolean) {
  const { bias, slope, gain = 1, residual } = finish;
  const clamps = slope === 0 && !keepSum;
  const sum = byGroup(geometry.groups, (part) =>
    tf.fused.conv2d({
      activation: clamps ? "relu" : "linear",
      x: part(x),
      filter: part(filter),
      bias: bias && part(bias),
      strides: geometry.stride,
      pad: around(geometry.padding),
    }),
  );
  const activated = clamps ? sum : activate(sum, slope);
  const scaled = gain === 1 ? activated : tf.mul<tf.Tensor4D>(activated, gain);
  const y = residual ? tf.add<tf.Tensor4D>(scaled, residual) : scaled;
  return keepSum ? [y, sum] : [y];
}

/** A convolution of dy with the filter turned by 180° and its channel axes swapped. */
const inputGradient: Kernels["inputGradient"] = (dy, filter, { kernel, padding, groups }) =>
  byGroup(groups, (part) => {
    const taps = part(filter);
    const [, , inputs, outputs] = taps.shape;
    const tap = inputs * outputs;
    const sides = [kernel, kernel, outputs, inputs];
    const turned = gather(taps, {
      sides,
      strides: [-kernel * tap, -tap, 1, outputs],
      offset: taps.size - tap,
    });
    return tf.conv2d(part(dy), turned as tf.Tensor4D, 1, around(kernel - 1 - padding));
  });

/** With batch and channels swapped, dy is a filter as large as the picture, and the stride is its dilation. */
const filterGradient: Kernels["filterGradient"] = (x, dy, { kernel, stride, padding, groups }) =>
  byGroup(groups, (part) => {
    const [input, output] = [part(x), part(dy)];
    const [n, h, w, inputs] = input.shape;
    const planes = permute(input, [n, h * w, inputs], [2, 1, 0], [inputs, h, w, n]);
    const sums = tf.conv2d(
      planes,
      permute(output, output.shape, [1, 2, 0, 3]),
      1,
      around(padding),
      "NHWC",
      stride,
    );
    const [, rows, columns, outputs] = sums.shape;
    const strides = [columns * outputs, outputs, rows * columns * outputs, 1];
    return gather(sums, { sides: [kernel, kernel, inputs, outputs], strides }) as tf.Tensor4D;
  });

export const convolutionKernels = { convolve, inputGradient, filterGradient };
