// The parts that several architectures share.
import { affine, conv, type Node, shuffle } from "./layers";

/** `block` applied `times` times in a row, with its index. */
export function repeat(times: number, x: Node, block: (x: Node, index: number) => Node): Node {
  let result = x;
  for (let index = 0; index < times; index++) result = block(result, index);
  return result;
}

/** The mean colour of DIV2K. */
export const MEAN_COLOUR = [0.4488, 0.4371, 0.404];

/** 0..1 → centred on the mean colour and stretched to `range`. */
export const subtractMean = (x: Node, range: number): Node =>
  affine(
    x,
    [range],
    MEAN_COLOUR.map((mean) => -mean * range),
  );

export const addMean = (x: Node, range: number): Node => affine(x, [1 / range], MEAN_COLOUR);

/** Enlarges in steps: ×4 is twice ×2, and ×1 takes none. */
export function inSteps(
  scale: number,
  x: Node,
  step: (x: Node, factor: number, index: number) => Node,
): Node {
  const factors = scale === 4 ? [2, 2] : scale === 1 ? [] : [scale];
  return factors.reduce(step, x);
}

/** EDSR's upsampler: a convolution and a shuffle for each step, named `prefix.0` and `prefix.2`. */
export const upsampler = (prefix: string, features: Node, scale: number): Node =>
  inSteps(scale, features, (x, factor, step) =>
    shuffle(conv(`${prefix}.${2 * step}`, x, x.channels * factor ** 2), factor),
  );
