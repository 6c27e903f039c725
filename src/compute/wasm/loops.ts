// Plain loops over the heap, for work that tfjs's WASM kernels lack or do slowly.
import * as tf from "@tensorflow/tfjs-core";
import { HASH_MULTIPLIERS, type StridedView } from "../kernels";
import { blank, valuesOf } from "./heap";

export function gather(x: tf.Tensor, { sides, strides, offset = 0 }: StridedView): tf.Tensor {
  const result = blank(sides);
  const [source, target] = [valuesOf(x), valuesOf(result)];
  const [rows, columns] = [1, 1, ...sides].slice(-2);
  const [rowStride, columnStride] = [0, 0, ...strides].slice(-2);
  let next = 0;
  const copy = (axis: number, start: number): void => {
    if (axis < sides.length - 2) {
      for (let index = 0; index < sides[axis]; index++) copy(axis + 1, start + index * strides[axis]);
    } else {
      copyMatrix(target, next, source, start, rows, rowStride, columns, columnStride);
      next += rows * columns;
    }
  };
  copy(0, offset);
  return result;
}

function copyMatrix(
  target: Float32Array,
  to: number,
  source: Float32Array,
  start: number,
  rows: number,
  rowStride: number,
  columns: number,
  columnStride: number,
): void {
  for (let row = 0, next = to; row < rows; row++) {
    let from = start + row * rowStride;
    for (const end = next + columns; next < end; next++, from += columnStride) target[next] = source[from];
  }
}

export const concat = (parts: readonly tf.Tensor4D[]): tf.Tensor4D => tf.concat([...parts], 3);

/** Sees `x` as [groups, rows, columns], with `shape` giving the first and the last, and adds up the rows. */
export function sumRows(x: tf.Tensor, shape: readonly number[]): tf.Tensor {
  const result = blank(shape);
  const [source, target] = [valuesOf(x), valuesOf(result)];
  const columns = shape.at(-1) ?? 1;
  const rows = x.size / result.size;
  const sums = new Float64Array(columns);
  for (let group = 0, next = 0; group < result.size; group += columns) {
    sums.fill(0);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) sums[column] += source[next++];
    }
    target.set(sums, group);
  }
  return result;
}

/** Without padding. The first of equal maxima takes the gradient, as in PyTorch. */
export function maxPoolGradient(x: tf.Tensor4D, dy: tf.Tensor4D, kernel: number, stride: number): tf.Tensor {
  const result = blank(x.shape);
  const [source, gradient, target] = [valuesOf(x), valuesOf(dy), valuesOf(result).fill(0)];
  const [[, height, width, channels], [n, rows, columns]] = [x.shape, dy.shape];
  const window = Array.from(
    { length: kernel ** 2 },
    (_, tap) => (Math.floor(tap / kernel) * width + (tap % kernel)) * channels,
  );
  for (let line = 0, next = 0; line < n * rows; line++) {
    const top = Math.floor(line / rows) * height + (line % rows) * stride;
    for (let column = 0; column < columns; column++) {
      const corner = (top * width + column * stride) * channels;
      for (let first = corner; first < corner + channels; first++) {
        let best = first;
        for (const step of window) if (source[first + step] > source[best]) best = first + step;
        target[best] += gradient[next++];
      }
    }
  }
  return result;
}

function hash(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), HASH_MULTIPLIERS[0]);
  bits = Math.imul(bits ^ (bits >>> 15), HASH_MULTIPLIERS[1]);
  return bits ^ (bits >>> 16);
}

export function dropout(x: tf.Tensor, seed: tf.Tensor, salt: number, rate: number): tf.Tensor {
  const result = blank(x.shape);
  const [source, target] = [valuesOf(x), valuesOf(result)];
  const key = hash(hash(valuesOf(seed)[0]) ^ salt);
  const [threshold, gain] = [Math.round(rate * 2 ** 24), 1 / (1 - rate)];
  for (let index = 0; index < source.length; index++) {
    target[index] = hash(hash(index) ^ key) >>> 8 < threshold ? 0 : source[index] * gain;
  }
  return result;
}
