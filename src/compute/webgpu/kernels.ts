import type * as tf from "@tensorflow/tfjs-core";
import { sizeOf } from "../../models/parameters";
import type { Kernels, Matrices, Sums } from "../kernels";
import { isTraining } from "../tape";
import { type Term, term } from "../term";
import { convolutionProblem, type Problem, productProblem } from "./problems";
import { recording } from "./recording";
import { elementwiseShader, shapeOf } from "./shaders/elementwise";
import { concatShader, dropoutShader, gatherShader, matricesShader } from "./shaders/moves";
import type { Shader, View } from "./shaders/shader";
import { convolve, filterGradient, inputGradient, multiply, type Variant } from "./variants";

/** A sum's first pass gives each thread this many rows, and its last pass takes at most that many. */
const ROWS_PER_THREAD = { first: 48, last: 512 };
/** The result takes the last of the eight storage bindings that WebGPU guarantees. */
const MAX_PARTS_PER_CONCAT = 7;

const view = (tensor: tf.Tensor): View => recording().view(tensor);

function produce<T extends tf.Tensor>(shape: readonly number[], shader: (result: View) => Shader): T {
  const result = recording().blank<T>(shape);
  recording().launch(shader(view(result)));
  return result;
}

function map(
  terms: readonly Term[],
  { terms: summed, shape: sumShape }: Sums = { terms: [], shape: [] },
): tf.Tensor[] {
  if (terms.length + summed.length === 0) return [];
  const record = recording();
  const shape = shapeOf([...terms, ...summed]);
  const columns = sumShape.at(-1) ?? 1;
  const chunks = Math.ceil(sizeOf(shape) / sizeOf(sumShape) / ROWS_PER_THREAD.first);
  const results = terms.map(() => record.blank(shape));
  const parts = summed.map(() => record.blank([sizeOf(sumShape) / columns, chunks, columns]));
  record.launch(elementwiseShader(terms, results.map(view), { terms: summed, parts: parts.map(view) }, view));
  if (chunks > ROWS_PER_THREAD.last)
    return [...results, ...map([], { terms: parts.map(term), shape: sumShape })];

  for (const part of parts) {
    const sum = record.blank(sumShape);
    record.sumRows(view(part), sum);
    results.push(sum);
  }
  return results;
}

function concat(parts: readonly tf.Tensor4D[]): tf.Tensor4D {
  const channelsBefore = (end: number) => parts.slice(0, end).reduce((sum, { shape }) => sum + shape[3], 0);
  const result = recording().blank<tf.Tensor4D>([
    ...parts[0].shape.slice(0, 3),
    channelsBefore(parts.length),
  ]);
  for (let first = 0; first < parts.length; first += MAX_PARTS_PER_CONCAT) {
    const some = parts.slice(first, first + MAX_PARTS_PER_CONCAT).map(view);
    recording().launch(concatShader(some, view(result), channelsBefore(first)));
  }
  return result;
}

function moveMatrices(
  way: "load" | "store",
  { array, offsets, rows, columns }: Matrices,
  batch: View,
): Shader {
  const relative = offsets.map((offset) => offset - offsets[0]);
  const span = array.load([relative[relative.length - 1] + rows * columns], offsets[0]);
  return matricesShader(way, view(span), batch, relative);
}

/** Kernels that record dispatches. `choose` picks the variant of each heavy one. */
export const webgpuKernels = (choose: (problem: Problem) => Variant): Kernels => ({
  map,
  concat,

  convolve(x, filter, geometry, finish, keepSum) {
    const use = isTraining() ? "training" : "inference";
    const variant = choose(convolutionProblem("forward", x.shape, filter.shape[3], geometry, use));
    return convolve(variant, x, filter, geometry, finish, keepSum);
  },

  inputGradient(dy, filter, geometry) {
    const [n, height, width, outputs] = dy.shape;
    const growth = geometry.kernel - 1 - 2 * geometry.padding;
    const input = [n, height + growth, width + growth, filter.shape[2] * geometry.groups];
    return inputGradient(
      choose(convolutionProblem("inputGradient", input, outputs, geometry)),
      dy,
      filter,
      geometry,
    );
  },

  filterGradient: (x, dy, geometry) =>
    filterGradient(
      choose(convolutionProblem("filterGradient", x.shape, dy.shape[3], geometry)),
      x,
      dy,
      geometry,
    ),

  multiply: (product) =>
    multiply(choose(productProblem(product.a.shape, product.b.shape, product.transposeA)), product),

  assign(targets, offset) {
    const terms = [...targets.values()];
    const results = [...targets.keys()].map((array) => view(array.load(shapeOf(terms), offset)));
    recording().launch(elementwiseShader(terms, results, { terms: [], parts: [] }, view));
  },

  gather: (x, strided) => produce(strided.sides, (result) => gatherShader(view(x), result, strided)),

  dropout: (x, seed, salt, rate) =>
    produce(x.shape, (result) => dropoutShader(view(x), view(seed), result, salt, rate)),

  loadMatrices: (matrices) =>
    produce([matrices.offsets.length, matrices.rows, matrices.columns], (batch) =>
      moveMatrices("load", matrices, batch),
    ),

  storeMatrices: (matrices, batch) => recording().launch(moveMatrices("store", matrices, view(batch))),
});
