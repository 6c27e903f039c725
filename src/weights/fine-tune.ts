import { unfoldModel } from "../models/fold";
import { interpret, sortNodes } from "../models/graph";
import type { Node } from "../models/layers";
import {
  listParameters,
  outputsOf,
  sameShape,
  sizeOf,
  type Weights,
  type WeightTensor,
} from "../models/parameters";
import { buildNetwork, makeSpec } from "../models/registry";
import type { Model, ModelSpec } from "../models/spec";

/**
 * A model to fine-tune from: in CutBlur's frame, and at `scale`. At its own scale it computes what it did
 * before. At another, the layers whose shapes depend on the scale are left out, to start fresh.
 */
export function adaptModel(model: Model, scale: number): Model {
  const framed = unfoldModel(model);
  if (scale === model.spec.scale) return { spec: framed.spec, weights: framed.weights };

  const spec = makeSpec(framed.spec.name, { ...framed.spec, scale });
  const [from, to] = [framed.spec, spec].map(firstLayerOf);
  const weights: Weights = new Map();
  for (const { name, shape } of listParameters(outputsOf(buildNetwork(spec)))) {
    const tensor = framed.weights.get(name);
    if (tensor && name === to.filter && from.colours.join() !== to.colours.join()) {
      weights.set(name, regroup(tensor, from.colours, to.colours));
    } else if (tensor && sameShape(tensor.shape, shape)) weights.set(name, tensor);
  }
  return { spec, weights };
}

/** The first filter's name, and the colour (0, 1 or 2) of each channel that it reads. */
function firstLayerOf(spec: ModelSpec): { filter: string; colours: number[] } {
  const nodes = sortNodes([buildNetwork(spec).outputs.image]);
  const first = nodes.find((node) => node.op === "conv") as Node & { op: "conv" };
  const colours = interpret<number[]>(first.inputs, (node, [before = [0, 1, 2]]) =>
    Array.from({ length: node.channels }, (_, channel) => {
      const isPlanar = node.op === "unshuffle" && node.order === "crd";
      return before[isPlanar ? Math.floor(channel / node.factor ** 2) : channel % before.length];
    }),
  );
  return { filter: `${first.name}.weight`, colours: colours.get(first.inputs[0]) as number[] };
}

/** Sums the filter over each colour's old sub-pixels, and shares the sum among its new ones. */
function regroup({ shape, values }: WeightTensor, from: number[], to: number[]): WeightTensor {
  const [outputs, , ...kernel] = shape;
  const taps = sizeOf(kernel);
  const result = new Float32Array(outputs * to.length * taps);
  for (let output = 0; output < outputs; output++) {
    for (let tap = 0; tap < taps; tap++) {
      const sums = [0, 0, 0];
      for (const [input, colour] of from.entries()) {
        sums[colour] += values[(output * from.length + input) * taps + tap];
      }
      for (const [input, colour] of to.entries()) {
        result[(output * to.length + input) * taps + tap] = sums[colour] / (to.length / 3);
      }
    }
  }
  return { shape: [outputs, to.length, ...kernel], values: result };
}
