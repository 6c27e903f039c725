// The parts that several architectures share.
import { add, concat, conv, leakyRelu, type Node, relu, residual, scaled, shuffle } from "./layers";

/** `block` applied `times` times in a row, with its index. */
export function repeat(times: number, x: Node, block: (x: Node, index: number) => Node): Node {
  let result = x;
  for (let index = 0; index < times; index++) result = block(result, index);
  return result;
}

/** Each unit reads the latest fusion; a fusion then joins all results so far, with the input. From CARN. */
export function cascade(
  units: number,
  input: Node,
  unit: (x: Node, number: number) => Node,
  fuse: (all: Node, number: number) => Node,
): Node {
  const results = [input];
  return repeat(units, input, (x, index) => {
    results.push(unit(x, index + 1));
    return fuse(concat(results), index + 1);
  });
}

/** Each layer reads the input and all earlier layers' outputs. Gives all of them, joined. */
export function densely(layers: number, input: Node, layer: (all: Node, index: number) => Node): Node {
  return repeat(layers, input, (all, index) => concat([all, layer(all, index)]));
}

/** The branch of EDSR's block: a convolution, a ReLU and a convolution, named `prefix.0` and `prefix.2`. */
export const convReluConv = (prefix: string, x: Node): Node =>
  conv(`${prefix}.2`, relu(conv(`${prefix}.0`, x, x.channels)), x.channels);

/** ESRGAN's residual-in-residual dense block. */
export function rrdbBlock(prefix: string, input: Node, growth: number): Node {
  const options = { initializer: { kind: "normal", gain: 0.1 } } as const;
  const denseBlock = (x: Node, block: number) => {
    const name = `${prefix}.rdb${block + 1}.conv`;
    const all = densely(4, x, (all, index) => leakyRelu(conv(`${name}${index + 1}`, all, growth, options)));
    return add(x, scaled(conv(`${name}5`, all, x.channels, options), 0.2));
  };
  return residual(input, scaled(repeat(3, input, denseBlock), 0.2));
}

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
