// Many networks work on (x − mean colour) · range. A range of 0 stands for no shift at all.
import { count } from "./architecture";
import { affine, type Node } from "./layers";
import type { Weights } from "./parameters";

/** That of DIV2K. */
const MEAN_COLOUR = [0.4488, 0.4371, 0.404];

export const range = count("Range after the mean shift (0: no shift)", 0, 255);

const shiftBy = (factor: number) => MEAN_COLOUR.map((mean) => mean * factor);

export const subtractMean = (x: Node, range: number): Node =>
  range === 0 ? x : affine(x, [range], shiftBy(-range));

export const addMean = (x: Node, range: number): Node =>
  range === 0 ? x : affine(x, [1 / range], MEAN_COLOUR);

/** Checkpoints store the shift as a frozen 1×1 convolution. `layer` is the one that adds the mean back. */
export function rangeOf(weights: Weights, layer: string): number {
  const shift = weights.get(`${layer}.bias`)?.values;
  if (!shift) return 0;
  const found = Math.round(shift[0] / MEAN_COLOUR[0]);
  // Loose enough for files in half precision.
  if (shiftBy(found).every((mean, colour) => Math.abs(shift[colour] - mean) <= 2e-3 * found)) return found;
  throw new Error(`Its layer "${layer}" shifts by a mean colour other than DIV2K's, which is not supported.`);
}

/** The two frozen layers, as checkpoints store them. */
export function meanShiftLayers(range: number): Weights {
  const identity = { shape: [3, 3, 1, 1], values: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1) };
  const bias = (factor: number) => ({ shape: [3], values: Float32Array.from(shiftBy(factor)) });
  return new Map([
    ["sub_mean.weight", identity],
    ["sub_mean.bias", bias(-range)],
    ["add_mean.weight", identity],
    ["add_mean.bias", bias(range)],
  ]);
}
