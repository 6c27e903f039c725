// NIQE (Mittal, Soundararajan and Bovik, 2013): how far a picture's local statistics lie from those of
// pristine photographs. It needs no reference, and lower is better.

import { covariance, Matrix, pseudoInverse } from "ml-matrix";
import { crop, cropToMultiple } from "../image/geometry";
import type { Picture, Plane } from "../image/picture";
import { resizePlane } from "../image/resize";
import { toEightBits } from "../image/samples";
import { fitGeneralisedGaussian } from "./generalised-gaussian";
import { readNpz } from "./npz";
import { greyLevels, insideBorder, roundedLuma } from "./protocol";
import { mean } from "./statistics";

const BLOCK = 96;
const WINDOW = 7;
const FEATURES = 36;

/** Both matrices are symmetric, so their stored order does not matter. */
export interface PristineModel {
  /** [36]. */
  mean: Float64Array;
  /** [36, 36]. */
  covariance: Float64Array;
  /** [7, 7]. */
  window: Float64Array;
}

/** From BasicSR's `niqe_pris_params.npz`; undefined for any other file. */
export async function readPristineModel(bytes: Uint8Array): Promise<PristineModel | undefined> {
  const arrays = await readNpz(bytes).catch(() => undefined);
  const [mean, covariance, window] = ["mu_pris_param", "cov_pris_param", "gaussian_window"].map((name) =>
    arrays?.get(name),
  );
  const complete =
    mean?.length === FEATURES && covariance?.length === FEATURES ** 2 && window?.length === WINDOW ** 2;
  return complete ? { mean, covariance, window } : undefined;
}

/** On Y, or on a grey picture's own levels; at 8 bits, as the pristine photographs were. */
export function niqe(picture: Picture, pristine: PristineModel, border: number): number {
  const blocks = toEightBits(cropToMultiple(crop(picture, insideBorder(picture, border)), BLOCK));
  const plane = picture.grey ? greyLevels(blocks) : roundedLuma(blocks);
  const half = resizePlane(plane, { width: plane.width / 2, height: plane.height / 2 });
  const coarse = featuresOfBlocks(half, BLOCK / 2, pristine.window);
  const features = featuresOfBlocks(plane, BLOCK, pristine.window).map((fine, block) => [
    ...fine,
    ...coarse[block],
  ]);

  const complete = features.filter((block) => !block.some(Number.isNaN));
  if (complete.length < 2) {
    throw new Error(
      `NIQE needs two ${BLOCK}×${BLOCK} blocks that are not blank, and this ${picture.width}×${picture.height} ` +
        `picture has ${complete.length}. Use a larger picture, or leave NIQE out.`,
    );
  }
  const meanOf = (feature: number) => mean(features.map((block) => block[feature]).filter(Number.isFinite));
  const gap = Matrix.rowVector(pristine.mean.map((value, feature) => value - meanOf(feature)));
  const pooled = covariance(complete)
    .add(Matrix.from1DArray(FEATURES, FEATURES, pristine.covariance))
    .div(2);
  return Math.sqrt(gap.mmul(pseudoInverse(pooled)).dot(gap));
}

/** To the right, below, and on the two diagonals. */
const NEIGHBOURS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/** 18 features for each block, row by row. */
function featuresOfBlocks(plane: Plane, side: number, window: Float64Array): number[][] {
  const features = [];
  for (let top = 0; top < plane.height; top += side) {
    for (let left = 0; left < plane.width; left += side) {
      const block = normalise(surroundedBlock(plane, left, top, side), side, window);
      const own = fitGeneralisedGaussian(block);
      const pairs = NEIGHBOURS.map(([down, across]) =>
        fitGeneralisedGaussian(timesShifted(block, side, down, across)),
      );
      features.push([
        own.shape,
        (own.left + own.right) / 2,
        ...pairs.flatMap((fit) => [fit.shape, fit.mean, fit.left, fit.right]),
      ]);
    }
  }
  return features;
}

/** A block with the window's reach around it. The picture's edges repeat. */
function surroundedBlock(
  { width, height, values }: Plane,
  left: number,
  top: number,
  side: number,
): Float64Array {
  const reach = WINDOW >> 1;
  const block = new Float64Array((side + 2 * reach) ** 2);
  for (let y = top - reach, to = 0; y < top + side + reach; y++) {
    const row = Math.min(Math.max(y, 0), height - 1) * width;
    for (let x = left - reach; x < left + side + reach; x++)
      block[to++] = values[row + Math.min(Math.max(x, 0), width - 1)];
  }
  return block;
}

/** Each pixel less its local mean, over its local deviation plus 1. */
function normalise(surrounded: Float64Array, side: number, window: Float64Array): Float64Array {
  const stride = side + WINDOW - 1;
  const centre = (WINDOW >> 1) * (stride + 1);
  const block = new Float64Array(side * side);
  for (let i = 0; i < block.length; i++) {
    const corner = Math.floor(i / side) * stride + (i % side);
    let local = 0;
    let squares = 0;
    for (let y = 0; y < WINDOW; y++) {
      for (let x = 0; x < WINDOW; x++) {
        const value = surrounded[corner + y * stride + x];
        local += window[y * WINDOW + x] * value;
        squares += window[y * WINDOW + x] * value * value;
      }
    }
    block[i] = (surrounded[corner + centre] - local) / (Math.sqrt(Math.abs(squares - local * local)) + 1);
  }
  return block;
}

/** The shift wraps round within the block. */
function timesShifted(block: Float64Array, side: number, down: number, across: number): Float64Array {
  const products = new Float64Array(block.length);
  for (let y = 0, i = 0; y < side; y++) {
    const row = ((y + side - down) % side) * side;
    for (let x = 0; x < side; x++, i++) products[i] = block[i] * block[row + ((x + side - across) % side)];
  }
  return products;
}
