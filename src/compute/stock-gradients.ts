// Gradients of the tfjs operations that losses and augmentations use. tfjs-core ships its own only as an
// ES module that Node cannot load, and its sums and means upload a full array of ones at every step.
import * as tf from "@tensorflow/tfjs-core";
import { kernels } from "./kernels";
import { stridesOf } from "./rearrange";

type Rule<Attributes> = (
  dy: tf.Tensor,
  saved: tf.Tensor[],
  attributes: Attributes,
) => Record<string, () => tf.Tensor>;

function define<Attributes>(kernelName: string, inputsToSave: string[], rule: Rule<Attributes>): void {
  tf.registerGradient({
    kernelName,
    inputsToSave,
    gradFunc: (dy, saved, attributes) => rule(dy as tf.Tensor, saved, attributes as Attributes),
  });
}

/** Undoes broadcasting. */
function sumTo({ shape }: tf.Tensor, gradient: tf.Tensor): tf.Tensor {
  const axes = tf.broadcast_util.getReductionAxes(shape, gradient.shape);
  return tf.reshape(axes.length > 0 ? tf.sum(gradient, axes) : gradient, shape);
}

/** Undoes a reduction. */
function spread(dy: tf.Tensor, { shape }: tf.Tensor, axis: number | number[]): tf.Tensor {
  const reduced = tf.util.parseAxisParam(axis, shape);
  const kept = shape.map((side, index) => (reduced.includes(index) ? 1 : side));
  const strides = stridesOf(kept).map((stride, index) => (reduced.includes(index) ? 0 : stride));
  return kernels().gather(dy, { sides: shape, strides });
}

export function registerStockGradients(): void {
  if (tf.getGradient(tf.Add)) return;
  const pair = ["a", "b"];
  define(tf.Identity, [], (dy) => ({ x: () => tf.clone(dy) }));
  define(tf.Neg, [], (dy) => ({ x: () => tf.neg(dy) }));
  define(tf.Add, pair, (dy, [a, b]) => ({ a: () => sumTo(a, dy), b: () => sumTo(b, dy) }));
  define(tf.Sub, pair, (dy, [a, b]) => ({ a: () => sumTo(a, dy), b: () => tf.neg(sumTo(b, dy)) }));
  define(tf.Multiply, pair, (dy, [a, b]) => ({
    a: () => sumTo(a, tf.mul(dy, b)),
    b: () => sumTo(b, tf.mul(dy, a)),
  }));
  define(tf.RealDiv, pair, (dy, [a, b]) => ({
    a: () => sumTo(a, tf.div(dy, b)),
    b: () => tf.div(sumTo(b, tf.mul(dy, a)), tf.neg(tf.square(b))),
  }));
  define(tf.Softplus, ["x"], (dy, [x]) => ({ x: () => tf.mul(dy, tf.sigmoid(x)) }));
  define(tf.Sigmoid, ["x"], (dy, [x]) => ({
    x: () => tf.mul(dy, tf.mul(tf.sigmoid(x), tf.sigmoid(tf.neg(x)))),
  }));
  define<tf.SumAttrs>(tf.Sum, ["x"], (dy, [x], { axis }) => ({ x: () => spread(dy, x, axis) }));
  define<tf.MeanAttrs>(tf.Mean, ["x"], (dy, [x], { axis }) => ({
    x: () => spread(tf.mul(dy, dy.size / x.size), x, axis),
  }));
  define(tf.Reshape, ["x"], (dy, [x]) => ({ x: () => tf.reshape(dy, x.shape) }));
  define<tf.SliceAttrs>(tf.Slice, ["x"], (dy, [x], { begin, size }) => {
    const [starts] = tf.slice_util.parseSliceParams(x, begin, size);
    const margins = starts.map((start, axis): [number, number] => [
      start,
      x.shape[axis] - start - dy.shape[axis],
    ]);
    return { x: () => tf.pad(dy, margins) };
  });
  define<tf.BatchMatMulAttrs>(tf.BatchMatMul, pair, (dy, [a, b], { transposeA, transposeB }) => ({
    a: () => (transposeA ? tf.matMul(b, dy, transposeB, true) : tf.matMul(dy, b, false, !transposeB)),
    b: () => (transposeB ? tf.matMul(dy, a, true, transposeA) : tf.matMul(a, dy, !transposeA, false)),
  }));
}
