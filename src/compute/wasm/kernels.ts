import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "../kernels";
import { permute } from "../rearrange";
import { type Operator, termReader } from "../term";
import { convolutionKernels } from "./convolution";
import { valuesOf } from "./heap";
import { concat, dropout, gather, sumRows } from "./loops";

const operators: Record<Operator, (a: tf.Tensor, b: tf.Tensor) => tf.Tensor> = {
  add: tf.add,
  sub: tf.sub,
  mul: tf.mul,
  div: tf.div,
  abs: tf.abs,
  sign: tf.sign,
  step: (x) => tf.step(x),
  sqrt: tf.sqrt,
  sigmoid: tf.sigmoid,
  clip: (x, bound) => tf.clipByValue(x, -valuesOf(bound)[0], valuesOf(bound)[0]),
};

const map: Kernels["map"] = (terms, sums) =>
  tf.tidy(() => {
    const read = termReader<tf.Tensor>({
      leaf(operand) {
        if (typeof operand === "number") return tf.scalar(operand);
        return tf.reshape("view" in operand ? gather(operand.source, operand.view) : operand, operand.shape);
      },
      apply: (operator, [a, b]) => operators[operator](a, b),
    });
    return [...terms.map(read), ...(sums?.terms.map((summed) => sumRows(read(summed), sums.shape)) ?? [])];
  });

export const wasmKernels: Kernels = {
  ...convolutionKernels,
  map,
  gather,
  concat,
  dropout,

  assign(targets, offset) {
    const values = map([...targets.values()]);
    for (const [index, array] of [...targets.keys()].entries()) array.store(values[index], offset);
    tf.dispose(values);
  },

  // tfjs hands a product to XNNPACK only when it is of two single matrices, neither of them transposed.
  multiply: ({ a, b, transposeA, alpha = 1, plus }) =>
    tf.tidy(() => {
      const rights = tf.unstack(b);
      const lefts = tf.unstack(transposeA ? permute(a, a.shape, [0, 2, 1]) : a);
      const product = tf.mul(tf.stack(lefts.map((left, index) => tf.matMul(left, rights[index]))), alpha);
      return (plus ? tf.add(product, tf.mul(plus.addend, plus.beta)) : product) as tf.Tensor3D;
    }),

  loadMatrices: ({ array, offsets, rows, columns }) =>
    tf.stack(offsets.map((offset) => array.load([rows, columns], offset))) as tf.Tensor3D,

  storeMatrices({ array, offsets, rows, columns }, batch) {
    const size = rows * columns;
    for (const [index, offset] of offsets.entries()) {
      array.write(valuesOf(batch).subarray(index * size, (index + 1) * size), offset);
    }
  },
};
