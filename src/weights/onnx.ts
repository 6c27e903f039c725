import { interpret } from "../models/graph";
import type { Node } from "../models/layers";
import type { WeightTensor } from "../models/parameters";
import { buildNetwork } from "../models/registry";
import type { Model } from "../models/spec";
import { perChannel, unshuffleFilter, weightOf } from "./graph-constants";
import { type Attributes, encodeOnnxGraph, type OnnxNode } from "./onnx-proto";

/** "input" → "output", both [n, 3, height, width] RGB in 0..1, with free sides. The output is not clipped. */
export function encodeOnnx({ spec, weights }: Model): Uint8Array<ArrayBuffer> {
  const nodes: OnnxNode[] = [];
  const constants = new Map<string, WeightTensor>();

  function emit(type: string, inputs: string[], attributes: Attributes = {}): string {
    const output = `${type}_${nodes.length}`;
    nodes.push({ type, inputs, output, attributes });
    return output;
  }
  function constant(tensor: WeightTensor, name = `constant_${constants.size}`): string {
    constants.set(name, tensor);
    return name;
  }
  const weight = (name: string) => constant(weightOf(weights, name), name);
  const acrossChannels = (values: Float32Array) => constant({ shape: [values.length, 1, 1], values });

  function translate(node: Node, inputs: string[]): string {
    const [x] = inputs;
    switch (node.op) {
      case "input":
        return "input";
      case "dropout":
        return x;
      case "conv": {
        const { name, kernel, stride, padding, groups, bias } = node;
        return emit("Conv", [x, weight(`${name}.weight`), ...(bias ? [weight(`${name}.bias`)] : [])], {
          kernel_shape: [kernel, kernel],
          strides: [stride, stride],
          pads: [padding, padding, padding, padding],
          group: groups,
        });
      }
      case "prelu":
        return emit("PRelu", [x, acrossChannels(weightOf(weights, `${node.name}.weight`).values)]);
      case "leakyRelu":
        return node.slope === 0
          ? emit("Relu", [x])
          : emit("LeakyRelu", [x], { alpha: { float: node.slope } });
      case "sigmoid":
        return emit("Sigmoid", [x]);
      case "affine": {
        const along = (list: readonly number[]) => acrossChannels(perChannel(list, node.channels));
        const product = emit("Mul", [x, along(node.gain)]);
        return node.offset.some(Boolean) ? emit("Add", [product, along(node.offset)]) : product;
      }
      case "add":
        return emit("Add", inputs);
      case "mul":
        return emit("Mul", inputs);
      case "concat":
        return emit("Concat", inputs, { axis: 1 });
      case "shuffle":
        return emit("DepthToSpace", [x], { blocksize: node.factor, mode: "CRD" });
      case "unshuffle": {
        const cell = [node.factor, node.factor];
        return emit("Conv", [x, constant(unshuffleFilter(node))], { kernel_shape: cell, strides: cell });
      }
      case "enlarge": {
        // Constant scales, because chaiNNer finds a model's scale by shape inference.
        const scales = constant({ shape: [4], values: Float32Array.of(1, 1, node.factor, node.factor) });
        return emit("Resize", [x, "", scales], {
          mode: "nearest",
          coordinate_transformation_mode: "asymmetric",
          nearest_mode: "floor",
        });
      }
      case "globalMean":
        return emit("GlobalAveragePool", [x]);
      default:
        throw new Error(`The ONNX export has no "${node.op}" layer.`);
    }
  }

  interpret([buildNetwork(spec).outputs.image], translate);
  nodes[nodes.length - 1].output = "output";
  return encodeOnnxGraph({
    name: spec.name,
    nodes,
    constants,
    input: { name: "input", shape: ["batch", 3, "height", "width"] },
    output: { name: "output", shape: ["batch", 3, "output_height", "output_width"] },
  });
}
