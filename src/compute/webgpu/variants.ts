// The ways to compute each heavy kernel. All record dispatches; none runs anything.
import type * as tf from "@tensorflow/tfjs-core";
import { type Finish, type Geometry, outputSide, type Product } from "../kernels";
import { recording } from "./recording";
import { type Convolution, directConvolution, directFilterGradient } from "./shaders/direct";
import { gemmShader, splitsFor, tilings } from "./shaders/gemm";
import { matrixProduct } from "./shaders/matrix-product";
import { quadsIn, reshaped, type View } from "./shaders/shader";
import * as winograd from "./shaders/winograd";

export type Method = "direct" | "winograd";
export type TilingName = keyof typeof tilings;
export type Variant = `${Method}/${TilingName}`;

function parse(variant: Variant) {
  const [method, tiling] = variant.split("/") as [Method, TilingName];
  return { method, tiling: tilings[tiling] };
}

const scratch = (...shape: number[]): View => recording().view(recording().blank(shape));
const points = (items: number, channels: number) => scratch(items, winograd.POINTS, channels);

function launchConvolution(variant: Variant, convolution: Convolution): void {
  const record = recording();
  const { method, tiling } = parse(variant);
  if (method === "direct") {
    record.launch(gemmShader(directConvolution(convolution), tiling));
    return;
  }
  const { x, taps, geometry, turned, destination } = convolution;
  const tiles = winograd.tilesIn(destination.y.shape);
  const a = points(tiles, x.shape[3]);
  const b = points(taps.shape[2], taps.shape[3]);
  const result = points(tiles, destination.y.shape[3]);
  record.launch(winograd.filterTransform(taps, turned, b));
  record.launch(winograd.inputTransform(x, destination.y.shape, geometry.padding, a));
  record.launch(gemmShader(matrixProduct({ a, b, transposeB: turned, interleaved: true, result }), tiling));
  record.launch(winograd.outputTransform(result, destination));
}

export function convolve(
  variant: Variant,
  x: tf.Tensor,
  filter: tf.Tensor,
  geometry: Geometry,
  { bias, slope, gain, residual }: Finish = {},
  keepSum = false,
): tf.Tensor4D[] {
  const record = recording();
  const [n, height, width] = x.shape;
  const shape = [n, outputSide(height, geometry), outputSide(width, geometry), filter.shape[3] as number];
  const results = Array.from({ length: keepSum ? 2 : 1 }, () => record.blank<tf.Tensor4D>(shape));
  const [y, sum] = results.map((result) => record.view(result));
  const destination = {
    y,
    sum,
    gain,
    bias: bias && record.view(bias),
    slope: typeof slope === "object" ? record.view(slope) : slope,
    residual: residual && record.view(residual),
  };
  launchConvolution(variant, {
    x: record.view(x),
    taps: record.view(filter),
    geometry,
    turned: false,
    destination,
  });
  return results;
}

export function inputGradient(
  variant: Variant,
  dy: tf.Tensor,
  filter: tf.Tensor,
  forward: Geometry,
): tf.Tensor4D {
  const record = recording();
  const geometry = { ...forward, padding: forward.kernel - 1 - forward.padding };
  const [[n, height, width], [, , inputs]] = [dy.shape, filter.shape] as number[][];
  const dx = record.blank<tf.Tensor4D>([
    n,
    outputSide(height, geometry),
    outputSide(width, geometry),
    inputs * geometry.groups,
  ]);
  const destination = { y: record.view(dx) };
  launchConvolution(variant, {
    x: record.view(dy),
    taps: record.view(filter),
    geometry,
    turned: true,
    destination,
  });
  return dx;
}

export function filterGradient(
  variant: Variant,
  input: tf.Tensor,
  output: tf.Tensor,
  geometry: Geometry,
): tf.Tensor4D {
  const record = recording();
  const { method, tiling } = parse(variant);
  const [x, dy] = [record.view(input), record.view(output)];
  const [[n, height, width, outputs], inputs] = [dy.shape, x.shape[3] / geometry.groups];
  const gradient = record.blank<tf.Tensor4D>([geometry.kernel, geometry.kernel, inputs, outputs]);
  const blocks = quadsIn(inputs) * quadsIn(outputs);

  if (method === "direct") {
    const wanted = splitsFor(tiling, geometry.kernel ** 2 * blocks, n * height * quadsIn(width));
    const splits = Math.ceil((n * height) / Math.ceil((n * height) / wanted));
    sumOfSplits(gradient, splits, (parts) =>
      record.launch(gemmShader(directFilterGradient(x, dy, geometry, parts), tiling)),
    );
    return gradient;
  }
  const tiles = winograd.tilesIn(dy.shape);
  const [a, b] = [points(tiles, inputs), points(tiles, outputs)];
  const products = record.blank([inputs, winograd.POINTS, outputs]);
  const splits = splitsFor(tiling, winograd.POINTS * blocks, quadsIn(tiles));
  record.launch(winograd.inputTransform(x, dy.shape, geometry.padding, a));
  record.launch(winograd.outputGradientTransform(dy, b));
  sumOfSplits(products, splits, (parts) => {
    const result = reshaped(parts, splits * inputs, winograd.POINTS, outputs);
    record.launch(gemmShader(matrixProduct({ a, b, transposeA: true, interleaved: true, result }), tiling));
  });
  record.launch(winograd.filterGradientTransform(record.view(products), record.view(gradient)));
  return gradient;
}

/** `fill` writes [splits, the result's size], and the rows are then added up. */
function sumOfSplits(result: tf.Tensor, splits: number, fill: (parts: View) => void): void {
  const parts = splits === 1 ? recording().view(result, [1, result.size]) : scratch(splits, result.size);
  fill(parts);
  if (splits > 1) recording().sumRows(reshaped(parts, 1, splits, result.size), result);
}

export function multiply(variant: Variant, { a, b, transposeA, alpha, plus }: Product): tf.Tensor3D {
  const record = recording();
  const product = record.blank<tf.Tensor3D>([a.shape[0], a.shape[transposeA ? 2 : 1], b.shape[2]]);
  const gemm = matrixProduct({
    a: record.view(a),
    b: record.view(b),
    transposeA,
    alpha,
    plus: plus && { beta: plus.beta, addend: record.view(plus.addend) },
    result: record.view(product),
  });
  record.launch(gemmShader(gemm, parse(variant).tiling));
  return product;
}
