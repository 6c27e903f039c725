import * as tf from "@tensorflow/tfjs-core";
import { sortNodes } from "../models/graph";
import type { Node } from "../models/layers";
import { activate } from "./activation";
import { convolve } from "./convolution";
import type { WeightTensors } from "./device-weights";
import { workOutFormula } from "./formula";
import { type FusedConv, fuse, joinFormulas, type Step } from "./fusion";
import { affine, batchNorm, dropout, globalMean, maxPool, multiply } from "./operations";
import { concat, enlarge, shuffle, unshuffle } from "./rearrange";
import { isTaping } from "./tape";

/** Gets its node's tensor and those that later nodes still need, and may replace them. */
export type Tap = (live: Map<Node, tf.Tensor4D>) => void;

export interface EvaluateOptions {
  /** [1]: a whole number below 2²⁴. Without it dropout is the identity. */
  dropoutSeed?: tf.Tensor;
  /** Each is called right after its node is computed. */
  taps?: ReadonlyMap<Node, Tap>;
}

/** Inside a program: the values of `outputs`, [n, h, w, channels]. Any node may be fed. */
export function evaluate(
  outputs: readonly Node[],
  feeds: ReadonlyMap<Node, tf.Tensor4D>,
  weights: WeightTensors,
  { dropoutSeed, taps = new Map() }: EvaluateOptions = {},
): tf.Tensor4D[] {
  const needed = sortNodes(outputs, feeds);
  const computed = needed.filter((node) => !feeds.has(node));
  const exposed = (node: Node) => outputs.includes(node) || taps.has(node);
  const fused = fuse(computed, exposed);
  const steps = isTaping() || taps.size > 0 ? fused : joinFormulas(fused, exposed);
  const lastReader = new Map(steps.flatMap((step) => step.inputs.map((input) => [input, step])));
  const live = new Map([...feeds].filter(([node]) => needed.includes(node)));
  // Tensors that nobody else has seen are freed after their last use, which keeps inference on WASM small.
  const ours = new Set<tf.Tensor>();

  for (const step of steps) {
    const inputs = step.inputs.map((input) => live.get(input) as tf.Tensor4D);
    const value = tf.tidy(() =>
      step.isFormula
        ? workOutFormula(step.node, new Map(step.inputs.map((input, index) => [input, inputs[index]])))
        : run(step, inputs, weights, dropoutSeed),
    );
    live.set(step.node, value);
    ours.add(value);
    for (const [index, input] of step.inputs.entries()) {
      if (lastReader.get(input) !== step || outputs.includes(input)) continue;
      live.delete(input);
      if (ours.delete(inputs[index])) inputs[index].dispose();
    }
    const tap = taps.get(step.node);
    if (tap) ours.clear();
    tap?.(live);
  }
  return outputs.map((node) => live.get(node) as tf.Tensor4D);
}

function run(
  { node, fused }: Step,
  inputs: tf.Tensor4D[],
  weights: WeightTensors,
  seed?: tf.Tensor,
): tf.Tensor4D {
  const [x, other] = inputs;
  const parameter = (name: string) => {
    const tensor = weights.get(name);
    if (!tensor)
      throw new Error(`The weights have no "${name}". Load the weights that belong to this network.`);
    return tensor;
  };
  const slopeOf = (activation: NonNullable<FusedConv["activation"]>) =>
    activation.op === "prelu" ? parameter(`${activation.name}.weight`) : activation.slope;

  if (fused) {
    const { conv, activation, gain } = fused;
    const { name, kernel, stride, padding, groups } = conv;
    const bias = conv.bias ? parameter(`${name}.bias`) : undefined;
    const finish = { bias, slope: activation && slopeOf(activation), gain, residual: other };
    return convolve(
      x,
      parameter(`${name}.weight`) as tf.Tensor4D,
      { kernel, stride, padding, groups },
      finish,
    );
  }
  switch (node.op) {
    case "prelu":
    case "leakyRelu":
      return activate(x, slopeOf(node));
    case "sigmoid":
      return tf.sigmoid(x);
    case "affine":
      return affine(x, node.gain, node.offset);
    case "add":
      return tf.add(x, other);
    case "mul":
      return multiply(x, other);
    case "concat":
      return concat(inputs);
    case "shuffle":
      return shuffle(x, node.factor);
    case "unshuffle":
      return unshuffle(x, node.factor, node.order);
    case "enlarge":
      return enlarge(x, node.factor);
    case "globalMean":
      return globalMean(x);
    case "maxPool":
      return maxPool(x, node.kernel, node.stride, node.roundUp);
    case "batchNorm":
      return batchNorm(x, parameter(`${node.name}.weight`), parameter(`${node.name}.bias`));
    case "dropout":
      return seed ? dropout(x, seed, saltOf(node), node.rate) : tf.reshape(x, x.shape);
    default:
      throw new Error("The network's input was not fed. Give it a tensor in `feeds`.");
  }
}

/** Tells dropout nodes apart by the layers before them, so a mask does not depend on which nodes are fed. */
function saltOf(node: Node): number {
  const history = sortNodes([node]).map((earlier) => ("name" in earlier ? earlier.name : earlier.op));
  return [...history.join()].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0, 0);
}
