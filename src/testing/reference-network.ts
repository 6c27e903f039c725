// The layer operations as PyTorch defines them, in plain double-precision loops that share no code with the engine.
import { interpret } from "../models/graph";
import type { Node } from "../models/layers";

/** [n, h, w, channels]. */
export interface Features {
  shape: readonly number[];
  values: ArrayLike<number>;
}

type Parameters = (name: string) => ArrayLike<number>;
type Formula = (n: number, y: number, x: number, c: number) => number;

const at = (
  { shape: [, height, width, channels], values }: Features,
  n: number,
  y: number,
  x: number,
  c: number,
) => values[((n * height + y) * width + x) * channels + c];

function tabulate(shape: readonly number[], formula: Formula): Features {
  const [batch, height, width, channels] = shape;
  const values = new Float64Array(batch * height * width * channels);
  for (let index = 0; index < values.length; index++) {
    const pixel = Math.floor(index / channels);
    const line = Math.floor(pixel / width);
    values[index] = formula(Math.floor(line / height), line % height, pixel % width, index % channels);
  }
  return { shape, values };
}

function mean(count: number, item: (index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += item(index);
  return sum / count;
}

function convolve(node: Extract<Node, { op: "conv" }>, input: Features, parameter: Parameters): Features {
  const { name, kernel, stride, padding, groups, channels } = node;
  const [batch, height, width] = input.shape;
  const inputs = input.shape[3] / groups;
  const [filter, bias] = [parameter(`${name}.weight`), node.bias && parameter(`${name}.bias`)];
  const side = (before: number) => Math.floor((before + 2 * padding - kernel) / stride) + 1;
  return tabulate([batch, side(height), side(width), channels], (n, y, x, c) => {
    const first = Math.floor(c / (channels / groups)) * inputs;
    let sum = bias ? bias[c] : 0;
    for (let tap = 0; tap < kernel ** 2; tap++) {
      const [row, column] = [
        y * stride + Math.floor(tap / kernel) - padding,
        x * stride + (tap % kernel) - padding,
      ];
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      for (let i = 0; i < inputs; i++) {
        sum += at(input, n, row, column, first + i) * filter[(c * inputs + i) * kernel ** 2 + tap];
      }
    }
    return sum;
  });
}

function apply(node: Node, inputs: Features[], parameter: Parameters): Features {
  const [input, other] = inputs;
  const [batch, height, width, channels] = input.shape;
  const each = (formula: (value: number, ...place: [number, number, number, number]) => number) =>
    tabulate(input.shape, (...place) => formula(at(input, ...place), ...place));
  const resized = (side: (before: number) => number, formula: Formula) =>
    tabulate([batch, side(height), side(width), node.channels], formula);
  const area = height * width;

  switch (node.op) {
    case "conv":
      return convolve(node, input, parameter);
    case "prelu":
      return each((value, _n, _y, _x, c) =>
        value > 0 ? value : value * parameter(`${node.name}.weight`)[c],
      );
    case "leakyRelu":
      return each((value) => (value > 0 ? value : value * node.slope));
    case "sigmoid":
      return each((value) => 1 / (1 + Math.exp(-value)));
    case "affine":
      return each(
        (value, _n, _y, _x, c) =>
          value * node.gain[c % node.gain.length] + node.offset[c % node.offset.length],
      );
    case "add":
      return each((value, ...place) => value + at(other, ...place));
    case "mul":
      return each((value, n, y, x, c) => value * at(other, n, y % other.shape[1], x % other.shape[2], c));
    case "concat": {
      const sources = inputs.flatMap((part) =>
        Array.from({ length: part.shape[3] }, (_, c) => ({ part, c })),
      );
      return resized(
        (side) => side,
        (n, y, x, c) => at(sources[c].part, n, y, x, sources[c].c),
      );
    }
    case "shuffle": {
      const r = node.factor;
      return resized(
        (side) => side * r,
        (n, y, x, c) => at(input, n, Math.floor(y / r), Math.floor(x / r), (c * r + (y % r)) * r + (x % r)),
      );
    }
    case "unshuffle": {
      const r = node.factor;
      return resized(
        (side) => side / r,
        (n, y, x, c) => {
          const [source, cell] =
            node.order === "crd"
              ? [Math.floor(c / r ** 2), c % r ** 2]
              : [c % channels, Math.floor(c / channels)];
          return at(input, n, y * r + Math.floor(cell / r), x * r + (cell % r), source);
        },
      );
    }
    case "enlarge": {
      const r = node.factor;
      return resized(
        (side) => side * r,
        (n, y, x, c) => at(input, n, Math.floor(y / r), Math.floor(x / r), c),
      );
    }
    case "globalMean":
      return resized(
        () => 1,
        (n, _y, _x, c) => mean(area, (pixel) => at(input, n, 0, pixel, c)),
      );
    case "maxPool": {
      const { kernel, stride, roundUp } = node;
      const span = (cell: number, side: number) =>
        Array.from({ length: kernel }, (_, step) => Math.min(cell * stride + step, side - 1));
      return resized(
        (side) => (roundUp ? Math.ceil : Math.floor)((side - kernel) / stride) + 1,
        (n, y, x, c) =>
          Math.max(
            ...span(y, height).flatMap((row) => span(x, width).map((column) => at(input, n, row, column, c))),
          ),
      );
    }
    case "batchNorm": {
      const [weight, bias] = ["weight", "bias"].map((part) => parameter(`${node.name}.${part}`));
      const moment = (power: number) =>
        Array.from(weight, (_, c) => mean(batch * area, (pixel) => at(input, 0, 0, pixel, c) ** power));
      const [first, second] = [moment(1), moment(2)];
      return each(
        (value, _n, _y, _x, c) =>
          ((value - first[c]) / Math.sqrt(second[c] - first[c] ** 2 + 1e-5)) * weight[c] + bias[c],
      );
    }
    default:
      return input;
  }
}

export const referencePass = (output: Node, input: Features, parameter: Parameters): Features =>
  interpret<Features>([output], (node, inputs) =>
    node.op === "input" ? input : apply(node, inputs, parameter),
  ).get(output) as Features;
