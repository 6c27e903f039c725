// Operations that only move values.
import * as tf from "@tensorflow/tfjs-core";
import type { PixelOrder } from "../models/layers";
import { kernels } from "./kernels";
import { differentiable } from "./tape";
import { type Rearranged, term } from "./term";

export const stridesOf = (sides: readonly number[]): number[] =>
  sides.map((_, axis) => tf.util.sizeFromShape(sides.slice(axis + 1)));

/** Sees `x` as having `sides`, reorders those axes, and gives the result `shape`. */
export function permute<T extends tf.Tensor>(x: T, sides: number[], order: number[], shape?: number[]): T {
  const strides = stridesOf(sides);
  const moved = order.map((axis) => sides[axis]);
  const view = { sides: moved, strides: order.map((axis) => strides[axis]) };
  const back = sides.map((_, axis) => order.indexOf(axis));
  return differentiable(
    { x },
    () => tf.reshape(kernels().gather(x, view), shape ?? moved) as T,
    (dy) => ({ x: () => permute(dy, moved, back, x.shape) }),
  );
}

export function shuffled(source: tf.Tensor4D, factor: number): Rearranged {
  const [n, h, w, channels] = source.shape;
  const c = channels / factor ** 2;
  const view = {
    sides: [n * h, factor, w, factor, c],
    strides: [w * channels, factor, channels, 1, factor ** 2],
  };
  return { source, view, shape: [n, h * factor, w * factor, c] };
}

export function enlarged(source: tf.Tensor4D, factor: number): Rearranged {
  const [n, h, w, c] = source.shape;
  const view = { sides: [n * h, factor, w, factor, c], strides: [w * c, 0, c, 0, 1] };
  return { source, view, shape: [n, h * factor, w * factor, c] };
}

const copyOf = ({ source, view, shape }: Rearranged) =>
  tf.reshape<tf.Rank.R4>(kernels().gather(source, view), shape);

export const shuffle = (x: tf.Tensor4D, factor: number): tf.Tensor4D =>
  differentiable(
    { x },
    () => copyOf(shuffled(x, factor)),
    (dy) => ({ x: () => unshuffle(dy, factor, "crd") }),
  );

export function unshuffle(x: tf.Tensor4D, factor: number, order: PixelOrder): tf.Tensor4D {
  const [n, height, width, c] = x.shape;
  const [h, w] = [height / factor, width / factor];
  const axes = order === "crd" ? [0, 2, 4, 1, 3] : [0, 2, 1, 3, 4];
  return permute(x, [n * h, factor, w, factor, c], axes, [n, h, w, c * factor ** 2]);
}

export function enlarge(x: tf.Tensor4D, factor: number): tf.Tensor4D {
  const large = enlarged(x, factor);
  const sumOfCopies = (dy: tf.Tensor4D) => {
    const copies = permute(dy, [...large.view.sides], [1, 3, 0, 2, 4], [factor ** 2, x.size]);
    return tf.reshape(kernels().map([], { terms: [term(copies)], shape: [x.size] })[0], x.shape);
  };
  return differentiable(
    { x },
    () => copyOf(large),
    (dy) => ({ x: () => sumOfCopies(dy) }),
  );
}

/** Without a gradient. */
export function sliceChannels<T extends tf.Tensor>(x: T, first: number, count: number): T {
  const sides = [...x.shape.slice(0, -1), count];
  return kernels().gather(x, { sides, strides: stridesOf(x.shape), offset: first }) as T;
}

export function concat(parts: tf.Tensor4D[]): tf.Tensor4D {
  const widths = parts.map(({ shape }) => shape[3]);
  const share = (dy: tf.Tensor4D, index: number) => () =>
    sliceChannels(dy, tf.util.sum(widths.slice(0, index)), widths[index]);
  return differentiable(
    Object.fromEntries(parts.entries()),
    () => kernels().concat(parts),
    (dy) => Object.fromEntries(parts.map((_, index) => [index, share(dy, index)])),
  );
}
