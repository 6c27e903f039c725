// The heavy kernels as problems to choose a variant for, each with a plain formula to check the variants against.
import type * as tf from "@tensorflow/tfjs-core";
import { sizeOf } from "../../models/parameters";
import { type Geometry, outputSide } from "../kernels";
import { POINTS, tilesIn } from "./shaders/winograd";
import { convolve, filterGradient, inputGradient, multiply, type Variant } from "./variants";

export interface Problem {
  /** Equal for problems so alike that one choice serves them all. */
  key: string;
  /** Of the two operands. */
  shapes: readonly (readonly number[])[];
  resultShape: readonly number[];
  /** Roughly, and the same for all problems of one key. */
  multiplications: number;
  /** Absent where Winograd's method does not apply. */
  winograd?: { mayPay: boolean; largestBytes: number };
  record(variant: Variant, a: tf.Tensor, b: tf.Tensor): tf.Tensor;
  /** Calls `add` with the two operands' indices for each product that makes up one element of the result. */
  products(index: number, add: (a: number, b: number) => void): void;
}

export type Pass = "forward" | "inputGradient" | "filterGradient";

/**
 * The products for each value transformed from which Winograd's method may pay. It takes four dispatches for
 * one, and those bound a narrow network's step on a GPU, so training asks for more: 32 channels just miss it.
 * Inference takes it from 24 channels, on tiles that are large enough to repay compiling it.
 */
const WINOGRAD_FROM_REUSE = { training: 16, inference: 11.7 };

/** The nearest power of four. */
const roughly = (count: number) => 4 ** Math.round(Math.log2(count) / 2);

function coordinates(index: number, shape: readonly number[]): number[] {
  let rest = index;
  const next = (side: number) => {
    const coordinate = rest % side;
    rest = Math.floor(rest / side);
    return coordinate;
  };
  return shape.toReversed().map(next).reverse();
}

/** `input` is the shape of the forward convolution's input. */
export function convolutionProblem(
  pass: Pass,
  input: readonly number[],
  outputs: number,
  geometry: Geometry,
  use: keyof typeof WINOGRAD_FROM_REUSE = "training",
): Problem {
  const { kernel, stride, padding, groups } = geometry;
  const [n, height, width, channels] = input;
  const [inputs, outputsPerGroup] = [channels / groups, outputs / groups];
  const output = [n, outputSide(height, geometry), outputSide(width, geometry), outputs];
  const filter = [kernel, kernel, inputs, outputs];
  const pixels = n * output[1] * output[2];
  const tiles = tilesIn(pass === "inputGradient" ? input : output);
  const largestBytes = 4 * POINTS * Math.max(tiles * channels, tiles * outputs, channels * outputs);
  const reuse = 1 / (1 / channels + 1 / outputs + 16 / roughly(pixels));
  const common = {
    key: `${pass} ${channels}→${outputs} k${kernel} s${stride} g${groups} ~${roughly(pixels)}px, ${use}`,
    multiplications: roughly(pixels) * sizeOf(filter),
    winograd:
      kernel === 3 && stride === 1 && groups === 1
        ? { mayPay: reuse >= WINOGRAD_FROM_REUSE[use], largestBytes }
        : undefined,
  };

  /** The indices into x, the filter and y of one multiplication, unless it falls outside the pictures. */
  const meet = (picture: number, y: number, x: number, tap: number, i: number, o: number): number[] => {
    const [row, column] = [
      y * stride + Math.floor(tap / kernel) - padding,
      x * stride + (tap % kernel) - padding,
    ];
    const inside =
      Math.min(row, column, y, x) >= 0 && row < height && column < width && y < output[1] && x < output[2];
    if (!inside) return [];
    const channel = Math.floor(o / outputsPerGroup) * inputs + i;
    return [
      ((picture * height + row) * width + column) * channels + channel,
      (tap * inputs + i) * outputs + o,
      ((picture * output[1] + y) * output[2] + x) * outputs + o,
    ];
  };
  /** Lists the `count` meetings behind one element, as indices into the two operands. */
  const over =
    (
      result: readonly number[],
      count: number,
      [a, b]: number[],
      meeting: (at: number[], k: number) => number[],
    ) =>
    (index: number, add: (a: number, b: number) => void) => {
      const at = coordinates(index, result);
      for (let k = 0; k < count; k++) {
        const indices = meeting(at, k);
        if (indices.length > 0) add(indices[a], indices[b]);
      }
    };
  const taps = kernel ** 2;
  switch (pass) {
    case "forward":
      return {
        ...common,
        shapes: [input, filter],
        resultShape: output,
        record: (variant, x, w) => convolve(variant, x, w, geometry)[0],
        products: over(output, taps * inputs, [0, 1], ([picture, y, x, o], k) =>
          meet(picture, y, x, k % taps, Math.floor(k / taps), o),
        ),
      };
    case "inputGradient":
      return {
        ...common,
        shapes: [output, filter],
        resultShape: input,
        record: (variant, dy, w) => inputGradient(variant, dy, w, geometry),
        products: over(input, taps * outputsPerGroup, [2, 1], ([picture, row, column, channel], k) => {
          const [member, down, across] = coordinates(k, [outputsPerGroup, kernel, kernel]);
          const o = Math.floor(channel / inputs) * outputsPerGroup + member;
          return meet(
            picture,
            row + padding - down,
            column + padding - across,
            k % taps,
            channel % inputs,
            o,
          );
        }),
      };
    case "filterGradient":
      return {
        ...common,
        shapes: [input, output],
        resultShape: filter,
        record: (variant, x, dy) => filterGradient(variant, x, dy, geometry),
        products: over([taps, inputs, outputs], pixels, [0, 2], ([tap, i, o], k) => {
          const line = Math.floor(k / output[2]);
          return meet(Math.floor(line / output[1]), line % output[1], k % output[2], tap, i, o);
        }),
      };
  }
}

export function productProblem(a: readonly number[], b: readonly number[], transposeA = false): Problem {
  const [[batches, depth, columns], rows] = [b, a[transposeA ? 2 : 1]];
  return {
    key: `product ${rows}×${depth}×${columns}${transposeA ? " transposed" : ""} ~${roughly(batches)}`,
    multiplications: roughly(batches) * rows * depth * columns,
    shapes: [a, b],
    resultShape: [batches, rows, columns],
    record: (variant, left, right) =>
      multiply(variant, { a: left as tf.Tensor3D, b: right as tf.Tensor3D, transposeA }),
    products(index, add) {
      const [batch, row, column] = coordinates(index, [batches, rows, columns]);
      for (let k = 0; k < depth; k++) {
        add(
          batch * rows * depth + (transposeA ? k * rows + row : row * depth + k),
          (batch * depth + k) * columns + column,
        );
      }
    },
  };
}
